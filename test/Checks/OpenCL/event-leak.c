// RUN: %check %s --checks cl-event-leak --unsafe-fixes -- -std=c11
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <assert.h>
#include <stdlib.h>

#define MARK(event) clEnqueueMarkerWithWaitList(q, 0, NULL, event)
#define MUST(call) do { cl_int s_ = (call); if (s_ != CL_SUCCESS) exit(1); } while (0)
cl_command_queue q;
cl_int unseen(cl_event *done);
void keep(cl_event event);
static void check(cl_int status) { if (status) abort(); }
static cl_int mark(cl_event *done) { return MARK(done); }
static void finish(cl_event event) { clWaitForEvents(1, &event); clReleaseEvent(event); }
static void await(cl_event event) { clWaitForEvents(1, &event); }

cl_int early_return(int blocking) {
  cl_event event;
  cl_int status = MARK(&event); // EXPECT: warning cl-event-leak
  if (status != CL_SUCCESS)
    return status;
  if (!blocking)
    return clFlush(q); // EXPECT: note leaked
  // FIXED: if (!blocking) {
  // FIXED-NEXT: clReleaseEvent(event);
  // FIXED-NEXT: return clFlush(q);
  finish(event);
  return CL_SUCCESS;
}

void overwritten(void) {
  cl_event event;
  MUST(MARK(&event)); // EXPECT: warning cl-event-leak
  await(event);
  // FIXED: await(event);
  // FIXED-NEXT: clReleaseEvent(event);
  check(MARK(&event)); // EXPECT: note overwritten
  finish(event);
}

cl_int returned_wait(void) {
  cl_event event;
  check(mark(&event)); // EXPECT: warning cl-event-leak
  return clWaitForEvents(1, &event);
  // FIXED: { cl_int event_status = clWaitForEvents(1, &event); clReleaseEvent(event); return event_status; }
}

void falls_off(int verbose) {
  cl_event event;
  cl_int status = mark(&event); // EXPECT: warning cl-event-leak
  assert(status == CL_SUCCESS);
  MUST(clWaitForEvents(1, &event));
  // FIXED: MUST(clWaitForEvents(1, &event));
  // FIXED: clReleaseEvent(event);
}

cl_int never_used(void) {
  cl_event event;
  cl_int status = clEnqueueMarkerWithWaitList(q, 0, NULL, &event); // EXPECT: warning cl-event-leak
  // FIXED: if (status == CL_SUCCESS)
  // FIXED-NEXT: clReleaseEvent(event);
  return status;
}

cl_int jumps_past(void) {
  cl_event event;
  cl_int status = MARK(&event); // EXPECT: warning cl-event-leak
  if (status)
    goto out;
  if ((status = clWaitForEvents(1, &event)))
    goto out;
  // FIXED: if ((status = clWaitForEvents(1, &event))) {
  // FIXED-NEXT: clReleaseEvent(event);
  // FIXED-NEXT: goto out;
  clReleaseEvent(event);
out:
  return status;
}

void unseen_then_waited(void) {
  cl_event event;
  if (unseen(&event) == CL_SUCCESS) { // EXPECT: warning cl-event-leak
    clWaitForEvents(1, &event);
    // FIXED: clWaitForEvents(1, &event);
    // FIXED-NEXT: clReleaseEvent(event);
  }
}

// FIXED: void without_fixes
// FIXED-NOT: clReleaseEvent
// FIXED: void clean_
void without_fixes(int count) {
  cl_event unchecked, looped, *heap = calloc(count, sizeof *heap);
  MARK(&unchecked); // EXPECT: warning cl-event-leak
  await(unchecked);
  for (int i = 0; i < count; i++) {
    MUST(MARK(&looped)); // EXPECT: warning cl-event-leak
    MUST(MARK(heap + i)); // EXPECT: warning cl-event-leak
  }
  free(heap); // EXPECT: note freed
}

void clean_unseen(void) {
  cl_event filled, given;
  unseen(&filled);
  MUST(MARK(&given));
  keep(given);
  cl_int status = clFlush(q);
  status |= MARK(&given);
  if (status == CL_SUCCESS)
    keep(given);
}

void clean_correlated(int profile, int count) {
  cl_event timed, last = NULL, step;
  MUST(MARK(profile ? &timed : NULL));
  for (int i = 0; i < count; i++) {
    if (last)
      clReleaseEvent(last);
    MUST(MARK(&last));
  }
  if (last != NULL)
    clReleaseEvent(last);
  for (int i = 0; i < 4; i++) {
    if (i > 0)
      clReleaseEvent(step);
    MUST(MARK(&step));
  }
  clReleaseEvent(step);
  if (profile)
    clReleaseEvent(timed);
}

cl_int clean_label(int count, cl_event *result) {
  cl_event own, all[8];
  int made = 0;
  cl_int status = MARK(&own);
  if (status < 0)
    return status;
  *result = own;
  while (made < count) {
    if ((status = MARK(&all[made])) != CL_SUCCESS)
      goto out;
    made++;
  }
out:
  while (made--)
    clReleaseEvent(all[made]);
  return status;
}

static void CL_CALLBACK done(cl_event event, cl_int status, void *data) { clReleaseEvent(event); }
void clean_callback_and_copies(void) {
  cl_event first, second;
  cl_int status;
  clEnqueueMapBuffer(q, NULL, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, &first, &status);
  if (status != CL_SUCCESS)
    return;
  clSetEventCallback(first, CL_COMPLETE, done, NULL);
  MUST(MARK(&second));
  cl_event list[] = {second};
  clReleaseEvent(list[0]);
}

void only_in_wait_list(void) {
  cl_event event;
  MUST(MARK(&event)); // EXPECT: warning cl-event-leak
  cl_event list[] = {event};
  clWaitForEvents(1, list);
  // FIXED: clWaitForEvents(1, list);
  // FIXED: clReleaseEvent(event);
}

cl_int return_wait_on_copy(void) {
  cl_event copied;
  MUST(MARK(&copied)); // EXPECT: warning cl-event-leak
  cl_event list[] = {copied};
  return clWaitForEvents(1, list);
  // FIXED: { cl_int copied_status = clWaitForEvents(1, list); clReleaseEvent(copied); return copied_status; }
}
