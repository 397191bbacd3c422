// What the page shows when it opens.

for (const row of rows.filter((x) => x.correction)) {
  row.wasPinned = "date" in row.correction;
  redraw(row);
}
setUnsaved(false);
filter();
if (data.marksAll) showDocument(documents[0]);
else if (shown.length && !isNarrow()) choose(shown[0], { moveAxis: false });
