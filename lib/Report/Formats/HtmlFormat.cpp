// One self-contained page: totals, a chart of checks by toolchain, and a card per finding.
#include "Formats/Formatting.h"
#include "Formats/HtmlAssets.h"
#include "Formats/Renderers.h"
#include "gpulint/Fix/Edits.h"

#include <llvm/Support/Base64.h>
#include <llvm/Support/SHA256.h>

namespace gpulint {
namespace {

using llvm::StringRef;
using enum FileStatus::State;

constexpr unsigned excerptContextLines = 2;
constexpr unsigned diffContextLines = 3;
constexpr std::size_t maxDiffBytes = 16'384;
constexpr std::size_t maxExpandedListSize = 8;
constexpr std::array failingVerdicts{Verdict::Rejects, Verdict::Miscompiles, Verdict::AtRisk};

StringRef getVerdictLabel(Verdict verdict) {
  static constexpr std::array labels{"accepts it", "at risk", "builds wrong code", "rejects it"};
  return labels[static_cast<std::size_t>(verdict)];
}

/// Finding counts per check, toolchain and verdict.
struct FindingCounts {
  explicit FindingCounts(const std::vector<Finding> &findings) {
    for (const Finding &finding : findings) {
      ++totals[finding.check];
      toolchains |= finding.getAffectedToolchains();
      for (auto [toolchain, verdict] : finding.verdicts)
        ++cells[{finding.check, toolchain, verdict}];
    }
  }
  std::map<StringRef, unsigned> totals;
  std::map<std::tuple<StringRef, Toolchain, Verdict>, unsigned> cells;
  ToolchainSet toolchains;
};

class HtmlWriter {
public:
  HtmlWriter(const Report &report, SourceCache &sources, llvm::raw_ostream &out)
      : report_(report), sources_(sources), out_(out) {}

  void writePage() {
    writeHead();
    writeTotals();
    writeIncompleteFiles();
    if (!report_.findings.empty()) {
      FindingCounts counts(report_.findings);
      writeChart(counts);
      writeFilters(counts);
      for (auto [finding, fingerprint] : llvm::zip_equal(report_.findings, report_.fingerprints))
        writeFindingCard(finding, fingerprint);
    }
    writeAppendix();
    if (!report_.findings.empty())
      out_ << "<script>" << pageScript << "</script>\n";
    out_ << "</body>\n</html>\n";
  }

private:
  /// Writes the format string `html` with `args`. String arguments are HTML-escaped.
  template <class... Args> void writeHtml(StringRef html, const Args &...args) {
    [[maybe_unused]] auto escapeArgument = [](const auto &value) {
      if constexpr (std::is_arithmetic_v<std::decay_t<decltype(value)>>)
        return value;
      else
        return escapeMarkup(escapeNonPrintable(value));
    };
    out_ << fmt::format(fmt::runtime(std::string_view(html)), escapeArgument(args)...);
  }

  void writeHead() {
    writeHtml(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{}'">
<title>gpulint report</title>
)",
              llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(pageScript))));
    out_ << "<style>" << pageStyle << "</style>\n</head>\n<body>\n<h1>gpulint report</h1>\n";
  }

  void writeTotals() {
    std::string summary;
    llvm::raw_string_ostream stream(summary);
    renderTotals(report_, stream);
    auto [files, findings] = StringRef(summary).rtrim().split('\n');
    writeHtml("<p class=\"muted\">{}<br>{}</p>\n<div class=\"tiles\">", files, findings);
    auto writeTile = [&](std::size_t count, StringRef caption, StringRef cssClass) {
      writeHtml(R"(<div class="card"><b class="{}">{}</b>{}</div>)", count ? cssClass : "", count,
                caption);
    };
    writeTile(report_.getCount(Severity::Error), "Errors", "error");
    writeTile(report_.getCount(Severity::Warning), "Warnings", "warning");
    writeTile(llvm::count_if(report_.findings, [](const Finding &f) { return f.fix.has_value(); }),
              "Fixable", "accepts");
    writeTile(report_.getCount(Checked), "Files checked", "");
    writeTile(report_.getCount(Incomplete), "Files incomplete", "error");
    writeHtml("</div>\n");
  }

  void writeFileList(FileStatus::State state) {
    writeHtml("<ul>\n");
    for (const FileStatus &file : report_.outcome.files)
      if (file.state == state)
        writeHtml("<li><code>{}</code> <span class=\"muted\">{}</span></li>\n",
                  formatPath(report_, file.path), file.reason);
    writeHtml("</ul>");
  }

  void writeIncompleteFiles() {
    if (report_.getCount(Incomplete) == 0)
      return;
    writeHtml(R"(<section class="card error" id="incomplete"><h2>Not fully checked</h2>)"
              "<details{}><summary>Defects in {} may have been missed</summary>",
              report_.getCount(Incomplete) <= maxExpandedListSize ? " open" : "",
              formatCount(report_.getCount(Incomplete), "file"));
    writeFileList(Incomplete);
    writeHtml("</details></section>\n");
  }

  void writeChart(FindingCounts &counts) {
    std::vector<Toolchain> columns = (counts.toolchains | report_.outcome.toolchains).getMembers();
    std::vector<std::pair<StringRef, unsigned>> rows(counts.totals.begin(), counts.totals.end());
    llvm::sort(rows, [](auto a, auto b) {
      return std::tie(b.second, a.first) < std::tie(a.second, b.first);
    });
    writeHtml(R"(<section class="card" id="chart"><h2>Findings by check and toolchain</h2>)"
              "<table><thead><tr><th>Check</th>");
    for (Toolchain toolchain : columns)
      writeHtml("<th>{}</th>", toString(toolchain));
    writeHtml("</tr></thead><tbody>\n");
    for (auto [check, total] : rows) {
      writeHtml(R"(<tr><th><button data-check="{0}" data-toolchain=""><code>{0}</code>)"
                R"(&nbsp;<span class="muted">{1}</span></button></th>)",
                check, total);
      for (Toolchain toolchain : columns)
        writeChartCell(counts, check, toolchain, rows.front().second);
      writeHtml("</tr>\n");
    }
    writeHtml("</tbody></table><p>");
    for (Verdict verdict : failingVerdicts)
      writeHtml(R"(<span class="tag {}">{}</span> )", toString(verdict), getVerdictLabel(verdict));
    writeHtml("</p></section>\n");
  }

  void writeChartCell(FindingCounts &counts, StringRef check, Toolchain toolchain,
                      unsigned maxCount) {
    unsigned sum = 0;
    for (Verdict verdict : failingVerdicts)
      sum += counts.cells[{check, toolchain, verdict}];
    if (sum == 0)
      return writeHtml(R"(<td class="muted">&ndash;</td>)");
    writeHtml(R"(<td><button data-check="{}" data-toolchain="{}">)", check, toString(toolchain));
    for (Verdict verdict : failingVerdicts)
      if (unsigned count = counts.cells[{check, toolchain, verdict}])
        writeHtml(R"(<i class="{}" style="width:{:.1f}%" title="{}: {}"></i>)", toString(verdict),
                  75.0 * count / maxCount, getVerdictLabel(verdict), count);
    writeHtml("<span>{}</span></button></td>", sum);
  }

  void writeFilters(const FindingCounts &counts) {
    auto writeSelect = [&](StringRef field, StringRef defaultLabel, const auto &options) {
      writeHtml(R"(<select name="{0}" aria-label="{0}"><option value="">{1}</option>)", field,
                defaultLabel);
      for (StringRef option : options)
        writeHtml("<option>{}</option>", option);
      writeHtml("</select>\n");
    };
    writeHtml(R"(<form id="filters" hidden><input id="text" type="search" aria-label="Search" )"
              R"(placeholder="Search files and messages">)");
    writeSelect("check", "All checks", llvm::make_first_range(counts.totals));
    writeSelect("toolchain", "All toolchains", counts.toolchains.getNames());
    writeSelect("severity", "All severities", std::array{"error", "warning"});
    writeHtml(R"(<label><input name="fixable" type="checkbox"> Fixable</label>)"
              "<output id=\"shown\" class=\"muted\"></output></form>\n");
  }

  void writeFindingCard(const Finding &finding, StringRef fingerprint) {
    writeHtml(R"(<article class="card {0}" id="{1}" data-check="{2}" data-severity="{0}" )"
              R"(data-toolchains="{3}" data-fixable="{4}"><header><span class="tag">{0}</span> )"
              R"(<a href="#{1}"><code>{5}</code></a> <code class="muted">{2}</code></header>)"
              "<h3>{6}</h3>\n",
              toString(finding.severity), fingerprint, finding.check,
              llvm::join(finding.getAffectedToolchains().getNames(), " "), finding.fix.has_value(),
              formatLocation(report_, finding.location), finding.message);
    writeCodeExcerpt(finding.location, excerptContextLines);
    writeHtml("<p>");
    for (auto [toolchain, verdict] : finding.verdicts)
      writeHtml(R"(<span class="tag {}"><b>{}</b> {}</span> )", toString(verdict),
                toString(toolchain), getVerdictLabel(verdict));
    writeHtml("</p>\n");
    writeCallChain(finding);
    for (const Note &note : finding.notes) {
      if (note.kind == Note::Kind::Chain)
        continue;
      writeHtml(R"(<div class="note"><p><code class="muted">{}</code> {}</p>)",
                formatLocation(report_, note.location), note.message);
      writeCodeExcerpt(note.location, 0);
      writeHtml("</div>\n");
    }
    if (finding.fix)
      writeFix(*finding.fix);
    else if (!finding.advice.empty())
      writeHtml("<p><b>Advice:</b> {}</p>", finding.advice);
    writeHtml("</article>\n");
  }

  void writeCodeExcerpt(const Location &location, unsigned contextLineCount) {
    const SourceText *source = sources_.getSource(location.file);
    if (!source || location.line == 0 || location.line > source->getLineCount())
      return;
    writeHtml(R"(<div class="code">)");
    unsigned lastLine = std::min(location.line + contextLineCount, source->getLineCount());
    while (lastLine > location.line && source->getLine(lastLine).empty())
      --lastLine;
    for (unsigned line = location.line - std::min(location.line - 1, contextLineCount);
         line <= lastLine; ++line) {
      if (line != location.line) {
        writeHtml("<div data-line=\"{}\">{}</div>\n", line,
                  formatSourceLine(source->getLine(line)));
        continue;
      }
      auto [before, highlighted, after] = makeExcerpt(*source, location);
      writeHtml("<div data-line=\"{}\">{}<mark>{}</mark>{}</div>\n", line, before, highlighted,
                after);
    }
    writeHtml("</div>");
  }

  void writeCallChain(const Finding &finding) {
    auto isStep = [](const Note &note) { return note.kind == Note::Kind::Chain; };
    std::size_t stepCount = llvm::count_if(finding.notes, isStep);
    if (stepCount == 0)
      return;
    writeHtml("<details{}><summary>Reached in {}</summary><ol>",
              stepCount <= maxExpandedListSize ? " open" : "", formatCount(stepCount, "step"));
    for (const Note &note : llvm::make_filter_range(finding.notes, isStep))
      writeHtml("<li><code>{}</code> &nbsp;<code class=\"muted\">{}</code></li>\n", note.function,
                formatLocation(report_, note.location));
    writeHtml("</ol></details>\n");
  }

  void writeFix(const Fix &fix) {
    writeHtml("<details open><summary>{}: {}</summary>", fix.isSafe ? "Fix" : "Unsafe fix",
              fix.description);
    EditSet edits;
    edits.tryAdd(fix.edits);
    for (const auto &[path, fileEdits] : edits.groupByFile()) {
      const SourceText *source = sources_.getSource(path);
      if (!source || fileEdits.back().offset + fileEdits.back().length > source->getBytes().size())
        continue;
      writeHtml(R"(<p><code class="muted">{}</code></p>)", formatPath(report_, path));
      for (llvm::ArrayRef remaining(fileEdits); !remaining.empty();)
        writeNextDiff(*source, remaining);
    }
    writeHtml("</details>");
  }

  /// Consumes the first of `edits` and any nearby edits, and writes their diff. Only their lines
  /// are compared, so the cost is independent of the file size.
  void writeNextDiff(const SourceText &source, llvm::ArrayRef<Edit> &edits) {
    unsigned firstLine = source.getLineAndColumn(edits.front().offset).first;
    firstLine -= std::min(firstLine - 1, diffContextLines);
    std::size_t begin = source.getOffset(firstLine, 1);
    std::size_t end = 0;
    std::vector<Edit> nearbyEdits;
    do {
      Edit edit = edits.consume_front();
      end = source.getOffset(
          source.getLineAndColumn(edit.offset + edit.length).first + diffContextLines + 1, 1);
      edit.offset -= std::min<std::size_t>(edit.offset, begin);
      nearbyEdits.push_back(std::move(edit));
    } while (!edits.empty() && edits.front().offset <= end);
    if (end - begin > maxDiffBytes)
      return writeHtml(
          R"(<p class="muted">The diff is too large to display; run gpulint --diff.</p>)");

    writeHtml(R"(<div class="code">)");
    std::string hunks = formatDiffHunks(source.getBytes().slice(begin, end), nearbyEdits);
    unsigned lineNumber = 0;
    for (StringRef line : llvm::split(hunks, '\n')) {
      if (line.consume_front("@@ -") && !line.consumeInteger(10, lineNumber)) {
        lineNumber += firstLine - 1;
      } else if (line.starts_with("+")) {
        writeHtml("<div class=\"added\">+ {}</div>\n",
                  formatSourceLine(line.drop_front().rtrim('\r')));
      } else if (line.starts_with("-") || line.starts_with(" ")) {
        writeHtml("<div class=\"{}\" data-line=\"{}\">{} {}</div>\n",
                  line[0] == '-' ? "removed" : "", lineNumber++, line.take_front(),
                  formatSourceLine(line.drop_front().rtrim('\r')));
      }
    }
    writeHtml("</div>");
  }

  void writeAppendix() {
    writeHtml(R"(<section class="card"><h2>Files</h2>)");
    for (FileStatus::State state : {Checked, Skipped}) {
      if (report_.getCount(state) == 0)
        continue;
      writeHtml("<details><summary>{} {}</summary>", report_.getCount(state), toString(state));
      writeFileList(state);
      writeHtml("</details>\n");
    }
    if (!report_.staleEntries.empty()) {
      writeHtml("<details><summary>Stale baseline entries</summary><ul>");
      for (const BaselineEntry &entry : report_.staleEntries)
        writeHtml("<li><code>{}</code> {} [{}]</li>\n", entry.file, entry.message, entry.check);
      writeHtml("</ul></details>");
    }
    writeHtml("</section>\n<p class=\"muted\">gpulint {}</p>\n", report_.options.version);
  }

  const Report &report_;
  SourceCache &sources_;
  llvm::raw_ostream &out_;
};

} // namespace

void renderHtml(const Report &report, SourceCache &sources, llvm::raw_ostream &out) {
  HtmlWriter(report, sources, out).writePage();
}

} // namespace gpulint
