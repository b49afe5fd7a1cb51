// The stylesheet and script of the HTML report. The script only filters findings; the page is
// complete without it.
#pragma once

namespace gpulint {

inline constexpr const char *pageStyle = R"css(
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --code: #f8f9fb; --line: #dde1e7; --text: #1b2230;
  --muted: #5b6575; --link: #1f5fd0; --rejects: #c62f3b; --miscompiles: #7b3fc4;
  --at-risk: #9a6700; --accepts: #1c7a45;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --card: #1a202a; --code: #141922; --line: #303947; --text: #e3e8f0;
    --muted: #9aa5b5; --link: #7db0ff; --rejects: #ff7b85; --miscompiles: #c39bff;
    --at-risk: #e3b341; --accepts: #5fcf8e;
  }
}
.rejects, .error, .removed { --tone: var(--rejects); }
.miscompiles { --tone: var(--miscompiles); }
.at-risk, .warning { --tone: var(--at-risk); }
.accepts, .added { --tone: var(--accepts); }
.note { --tone: var(--link); }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0 auto; padding: 32px 20px; max-width: 1080px; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 0 0 10px; font-size: 16px; }
h3 { margin: 6px 0 10px; font-size: 16px; font-weight: 600; }
p { margin: 8px 0; }
a { color: var(--link); text-decoration: none; }
code, .code { font: 13px/1.6 ui-monospace, Menlo, Consolas, monospace; }
.muted { color: var(--muted); }
.card { margin: 16px 0; padding: 16px 20px; background: var(--card); border-radius: 10px;
  border: 1px solid var(--line); }
.card.error, .card.warning { border-left: 4px solid var(--tone); }
.tiles { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 20px; }
.tiles .card { flex: 1 0 130px; margin: 0; padding: 12px 16px; color: var(--muted); }
.tiles b { display: block; font-size: 26px; line-height: 1.2; color: var(--tone, var(--text)); }
.tag { display: inline-block; padding: 1px 9px; border-radius: 10px; font-size: 13px;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent); }
#chart { overflow-x: auto; }
#chart table { width: 100%; min-width: 560px; border-collapse: collapse; table-layout: fixed; }
#chart th, #chart td { padding: 4px 12px 4px 0; text-align: left; font-weight: 600; }
#chart th:first-child { width: 215px; }
#chart tbody tr { border-top: 1px solid var(--line); }
#chart button { display: flex; align-items: center; width: 100%; padding: 0; border: 0;
  background: none; color: inherit; font: inherit; font-weight: 400; cursor: pointer; }
#chart button:hover { color: var(--link); }
#chart i { height: 14px; min-width: 3px; background: var(--tone); }
#chart i + span { margin-left: 6px; white-space: nowrap; }
#filters { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 8px;
  align-items: center; padding: 10px 0; background: var(--page); }
#filters select, #text { padding: 6px 10px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit; }
#text { flex: 1 0 160px; }
article { content-visibility: auto; contain-intrinsic-size: auto 320px; scroll-margin-top: 70px; }
article header { display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: baseline; }
article header > :last-child { margin-left: auto; }
.code { margin: 8px 0; padding: 6px 0; display: grid; overflow-x: auto; background: var(--code);
  border: 1px solid var(--line); border-radius: 6px; }
.code div { white-space: pre; padding-right: 12px; }
.code div::before { content: attr(data-line); display: inline-block; width: 8ch;
  padding-right: 2ch; box-sizing: border-box; text-align: right; color: var(--muted); }
.code .added, .code .removed { background: color-mix(in srgb, var(--tone) 13%, transparent); }
mark { color: inherit; background: color-mix(in srgb, var(--tone) 20%, transparent);
  border-bottom: 2px solid var(--tone); }
details { margin: 8px 0; }
summary { cursor: pointer; font-weight: 600; }
details ol, details ul { margin: 6px 0; padding-left: 32px; }
)css";

inline constexpr const char *pageScript = R"js(
const form = document.getElementById('filters');
const findings = [...document.querySelectorAll('article')].map(card => (
  {card, searchText: (card.querySelector('header').textContent + ' ' +
                      card.querySelector('h3').textContent).toLowerCase()}));
function applyFilters() {
  const {text, check, toolchain, severity, fixable} = form.elements;
  const query = text.value.toLowerCase();
  let visibleCount = 0;
  for (const {card, searchText} of findings) {
    const data = card.dataset;
    const isMatch = searchText.includes(query) && (!fixable.checked || data.fixable === 'true') &&
      [data.check, ''].includes(check.value) && [data.severity, ''].includes(severity.value) &&
      [...data.toolchains.split(' '), ''].includes(toolchain.value);
    card.hidden = !isMatch;
    visibleCount += isMatch;
  }
  document.getElementById('shown').textContent = `${visibleCount} of ${findings.length}`;
}
form.addEventListener('input', applyFilters);
form.addEventListener('submit', event => event.preventDefault());
for (const button of document.querySelectorAll('#chart button'))
  button.addEventListener('click', () => {
    form.reset();
    form.elements.check.value = button.dataset.check;
    form.elements.toolchain.value = button.dataset.toolchain;
    applyFilters();
    form.scrollIntoView();
  });
form.hidden = false;
applyFilters();
)js";

} // namespace gpulint
