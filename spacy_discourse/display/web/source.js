// The chosen row's sources, and its sentence in its document.

// Of a long document, this much is drawn on each side of the sentence.
const REACH = 15000;
const BASES = {
  stated: "stated in its sentence",
  computed: "computed from another date",
  inherited: "inherited from the text around it, or the date of writing",
  pinned: "corrected",
  bounds: "known only from the order of events",
};

// Offsets count characters, of which JavaScript takes some for two.
const lettersOf = (source) => (source.letters ??= /[\ud800-\udbff]/.test(source.text) ? [...source.text] : source.text);

function cut(source, start, end) {
  const piece = lettersOf(source).slice(start, end);
  return typeof piece === "string" ? piece : piece.join("");
}

for (const source of documents) source.reports = [];
for (const row of rows) {
  row.reports.forEach((report, number) => documents[report.document].reports.push({ row, report, number }));
}

function showDetail(row, number, scrollText = true) {
  $("detail").hidden = false;
  $("editor").hidden = true;
  $("heading").replaceChildren(row.summary);
  $("heading").className = row.status;
  if (row.caveat) $("heading").append(" ", element("span", { className: "caveat" }, row.caveat));
  const was = row.basis === "pinned" && row.original?.when ? ` from ${row.original.when}` : "";
  $("grounds").textContent = row.when ? `${row.when}, ${BASES[row.basis]}${was}` : "The text gives no date.";
  $("hide").textContent = row.hidden ? "Unhide" : "Hide";
  $("undo").hidden = !row.correction;
  $("reports").replaceChildren(...row.reports.map((report, i) => reportItem(row, report, i, i === number)));
  const report = row.reports[number];
  showDocument(documents[report.document], report);
  if (scrollText) reveal($("text").querySelector(".chosen"));
}

function reportItem(row, report, number, isCurrent) {
  const open = element("button", { className: "plain open" }, report.citation);
  open.setAttribute("aria-current", isCurrent);
  open.addEventListener("click", () => {
    showDetail(row, number);
    $("reports").querySelector("[aria-current=true]").focus();
  });
  const item = element("li", {}, open, element("span", { className: row.conflict && report.disputed ? "disputed" : "" }, report.when));
  if (row.conflict && report.date) {
    const use = element("button", { className: "plain use" }, "Use this date");
    use.addEventListener("click", () => {
      correct(row, { date: report.date.value }, { ...report.date, when: report.when });
      $("undo").focus();
    });
    item.append(use);
  }
  return item;
}

// Each is [start, end, class, key, note]. Marks with the same key light up together.
function marksOf(source, current) {
  const marks = source.times.map(([start, end, note]) => [start, end, "time", `t${start}`, note]);
  source.bridges.forEach(([anaphor, antecedent], i) => {
    marks.push([...anaphor, "anaphor", `b${i}`, `→ ${cut(source, ...antecedent)}`], [...antecedent, "antecedent", `b${i}`]);
  });
  for (const { row, report, number } of source.reports) {
    if (row.item.hidden && !data.marksAll && report !== current) continue;
    marks.push([...report.event, `event ${row.status}`, `r${row.index}:${number}`, `${row.when}  ${titleOf(row)}`.trim()]);
  }
  if (!current) return marks;
  const evidence = current.evidence.map((span) => [...span, "evidence"]);
  return [...marks, [...current.sentence, "sentence"], [...current.event, "chosen"], ...evidence];
}

let reading = null, holders = new Map();
function showDocument(source, current, isWhole = reading?.source === source && reading.isWhole) {
  if (reading?.source !== source) $("text").scrollTop = 0;
  reading = { source, current, isWhole };
  const { length } = lettersOf(source);
  // The stretch moves in steps, so that the text stays still between rows that are near.
  const centre = Math.floor((current?.event[0] ?? 0) / REACH) * REACH;
  const [from, to] = isWhole ? [0, length] : [Math.max(centre - REACH, 0), Math.min(centre + 2 * REACH, length)];
  // The text is cut wherever a mark starts or ends, since marks may cross.
  const marks = marksOf(source, current).filter(([start, end]) => end > from && start < to).sort((a, b) => a[0] - b[0]);
  const cuts = [...new Set([from, to, ...marks.flatMap((mark) => mark.slice(0, 2))])].sort((a, b) => a - b);
  const pieces = document.createDocumentFragment();
  holders = new Map();
  let active = [], next = 0;
  cuts.slice(0, -1).forEach((start, i) => {
    while (marks[next]?.[0] === start) active.push(marks[next++]);
    active = active.filter((mark) => mark[1] > start);
    const text = cut(source, start, cuts[i + 1]);
    pieces.append(active.length ? markedPiece(text, active) : text);
  });
  if (from) pieces.prepend("… ");
  if (to < length) pieces.append(" …");
  $("text").querySelector("p").replaceChildren(pieces);
  $("document").textContent = [!data.marksAll && source.name, source.written && `written ${source.written}`].filter(Boolean).join(" · ");
  $("whole").hidden = from === 0 && to === length;
  for (const item of document.querySelectorAll("#bridges li")) hold(item.dataset.keys, item);
}

function markedPiece(text, marks) {
  const field = (i) => marks.map((mark) => mark[i]).filter(Boolean);
  const piece = element("span", { className: field(2).join(" "), title: field(4).join("; ") }, text);
  if (field(3).length) piece.dataset.keys = field(3).join(" ");
  for (const key of field(3)) hold(key, piece);
  return piece;
}

function hold(key, holder) {
  if (!holders.has(key)) holders.set(key, []);
  holders.get(key).push(holder);
}

const keysOf = (target) => target.closest("[data-keys]")?.dataset.keys.split(" ") ?? [];
const reportsAt = (keys) => keys.filter((key) => key[0] === "r").map((key) => key.slice(1).split(":").map(Number));

let lit = [];
function light({ target }) {
  for (const holder of lit) holder.classList.remove("lit");
  const row = rowOf.get(target.closest("#timeline li"));
  // A row lights its mentions, and the times that it is linked to or dated by.
  const keys = !row ? keysOf(target) : row.reports.flatMap((report, number) =>
    documents[report.document] !== reading?.source ? []
      : [`r${row.index}:${number}`, ...[...report.times, ...report.evidence.map(([start]) => start)].map((x) => `t${x}`)]);
  const marked = keys.flatMap((key) => holders.get(key) ?? []);
  const items = row ? [] : reportsAt(keys).map(([index]) => rows[index].item);
  lit = [...marked, ...items];
  for (const holder of lit) holder.classList.add("lit");
  // Once a row is chosen, passing over others must not move its sentence out of sight.
  if (!chosen) reveal(row ? marked[0] : items[0]);
}

document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);
$("text").addEventListener("click", ({ target }) => {
  const [[index, report] = []] = reportsAt(keysOf(target));
  if (index !== undefined) choose(rows[index], { report, scrollText: false });
});
$("whole").addEventListener("click", () => {
  showDocument(reading.source, reading.current, true);
  $("text").focus();
  reveal($("text").querySelector(".chosen"));
});
