// Correcting a row, and saving the corrections for the next run.

const SHOWN = ["when", "start", "end", "lasts", "basis", "firm", "conflict", "summary"];
const DATE = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?)?)?$/;
let hasUnsaved = false;

// The first and the last moment of a date as it is typed. Null if there is no such date.
function periodOf(typed) {
  const parts = DATE.exec(typed)?.slice(1).filter(Boolean).map(Number);
  if (!parts?.[0]) return null;
  const moment = ([year, month = 1, ...rest]) => utc(year, month - 1, ...rest);
  const start = moment(parts);
  if (!new Date(start).toISOString().startsWith(typed.replace(" ", "T"))) return null;
  return { start, end: moment([...parts.slice(0, -1), parts.at(-1) + 1]) - 1 };
}

function datingOf(typed) {
  const ends = typed.split(" to ").map(periodOf);
  if (ends.length > 2 || ends.includes(null) || ends[0].start > ends.at(-1).end) return null;
  return { when: typed.replaceAll("T", " "), start: ends[0].start, end: ends.at(-1).end, lasts: ends.length > 1 };
}

// What the next run finds the row by, whatever documents have come since.
function anchorOf(row) {
  const [report] = row.reports, source = documents[report.document];
  return {
    source: source.name,
    sentence: cut(source, ...report.sentence).trim().replace(/\s+/g, " "),
    word: cut(source, ...report.event),
    start: report.event[0],
    digest: source.digest,
  };
}

function correct(row, changes, dating) {
  row.original ??= Object.fromEntries(SHOWN.map((name) => [name, row[name]]));
  row.correction = { ...(row.correction ?? anchorOf(row)), ...changes };
  if (!row.correction.hidden) delete row.correction.hidden;
  row.hidden = Boolean(row.correction.hidden);
  row.summary = row.correction.event ?? row.summary;
  if (!["date", "event", "hidden"].some((name) => name in row.correction)) row.correction = null;
  row.listed ||= "date" in changes || "event" in changes;
  if (dating) {
    const { when, start, end, lasts = false } = dating;
    Object.assign(row, { when, start, end, lasts, basis: "pinned", firm: true, conflict: "" });
    place(row, (other) => other.start !== null && other.start > start);
  }
  changed(row);
}

function undo() {
  const row = chosen, [hadDate, start] = ["date" in row.correction, row.original.start];
  Object.assign(row, row.original, { correction: null, hidden: false });
  // A date that an earlier run applied is also in the order that the page came with.
  const isLater = row.wasPinned ? (other) => start !== null && other.start > start : (other) => other.index > row.index;
  if (hadDate) place(row, (other) => (row.wasPinned || !other.correction?.date) && isLater(other));
  changed(row);
  $("edit").focus();
}

function place(row, isLater) {
  ordered = ordered.filter((other) => other !== row);
  const next = ordered.find(isLater);
  ordered.splice(next ? ordered.indexOf(next) : ordered.length, 0, row);
  $("timeline").insertBefore(row.item, next?.item ?? null);
}

function redraw(row) {
  const notes = [row.correction?.event && "reworded", row.hidden && "hidden"].filter(Boolean).join(", ");
  const texts = { when: row.when, summary: row.summary, basis: row.basis, dispute: row.conflict, changed: notes };
  for (const name in texts) row.item.querySelector(`.${name}`).textContent = texts[name];
  const classes = { firm: row.firm, conflict: row.conflict, struck: row.hidden };
  for (const name in classes) row.item.classList.toggle(name, Boolean(classes[name]));
  row.words = null;
}

function changed(row) {
  redraw(row);
  filter();
  choose(row);
  setUnsaved(true);
}

function toggleHidden() {
  const row = chosen, index = shown.indexOf(row), isInList = $("timeline").contains(document.activeElement);
  correct(row, { hidden: !row.hidden });
  // The focus would be lost with the row.
  const next = row.item.hidden && isInList && shown[Math.min(index, shown.length - 1)];
  if (next) choose(next, { focus: true });
}

function startEditing() {
  $("editor").hidden = false;
  $("date-error").textContent = "";
  $("new-date").value = chosen.when;
  $("new-wording").value = chosen.summary;
  $("new-date").select();
  $("new-date").focus();
}

function applyEdits() {
  const [date, wording] = ["new-date", "new-wording"].map((id) => $(id).value.trim().replace(/\s+/g, " "));
  const isRedated = date !== chosen.when, dating = isRedated && datingOf(date);
  if (isRedated && !dating) {
    $("date-error").textContent = "Write a date like 2024, 2024-03, 2024-03-12 or 2024-03-12 14:40, or two in order, joined by “to”.";
    return $("new-date").focus();
  }
  const changes = { ...(isRedated && { date }), ...(wording && wording !== chosen.summary && { event: wording }) };
  if (Object.keys(changes).length) correct(chosen, changes, dating);
  stopEditing();
}

function stopEditing() {
  $("editor").hidden = true;
  (isNarrow() || chosen.item.hidden ? $("edit") : chosen.item).focus({ preventScroll: true });
}

// Those of the earlier run that belong to no row here are kept, since their documents may return.
const allCorrections = () => [...data.carried, ...rows.map((row) => row.correction).filter(Boolean)];

function setUnsaved(value) {
  hasUnsaved = value;
  const count = allCorrections().length;
  $("save").hidden = !count && !value;
  $("save").classList.toggle("main", value);
  $("save").textContent = `Save ${plural(count, "correction")}`;
  $("unsaved").textContent = "";
}

function save() {
  const text = JSON.stringify({ ...data.format, corrections: allCorrections() }, null, 2);
  const href = URL.createObjectURL(new Blob([`${text}\n`], { type: "application/json" }));
  element("a", { href, download: "corrections.json" }).click();
  setUnsaved(false);
  $("unsaved").textContent = "Give the next run --corrections corrections.json";
}

$("edit").addEventListener("click", startEditing);
$("hide").addEventListener("click", toggleHidden);
$("undo").addEventListener("click", undo);
$("apply").addEventListener("click", applyEdits);
$("cancel").addEventListener("click", stopEditing);
$("save").addEventListener("click", save);
$("editor").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
  event.preventDefault();
  applyEdits();
});
addEventListener("beforeunload", (event) => hasUnsaved && event.preventDefault());
