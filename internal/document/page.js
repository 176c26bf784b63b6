// A click on a heading sorts up, then down, then as at first. Rows that sum up others stay put, and those between them are sorted.
document.addEventListener('click', event => {
  const heading = event.target.closest?.('main th');
  if (!heading) return;
  const body = heading.closest('table').tBodies[0];
  const order = {none: 'ascending', ascending: 'descending', descending: 'none'}[heading.getAttribute('aria-sort') ?? 'none'];
  for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', order);

  const collator = new Intl.Collator(undefined, {numeric: true});
  const sign = order === 'descending' ? -1 : 1;
  const compare = (a, b) => {
    if (order === 'none') return 0;
    if (a.isNull || b.isNull) return a.isNull - b.isNull;
    return sign * (a.rank === undefined ? collator.compare(a.text, b.text) : a.rank - b.rank);
  };
  const rows = [...body.rows];
  body.replaceChildren();
  let run = [];
  const endRun = () => {
    for (const {row} of run.sort((a, b) => compare(a, b) || a.at - b.at)) body.append(row);
    run = [];
  };
  for (const row of rows) {
    if (row.dataset.role) {
      endRun();
      body.append(row);
    } else {
      const cell = row.cells[heading.cellIndex];
      run.push({row, at: row.dataset.at, rank: cell.dataset.rank, isNull: 'null' in cell.dataset, text: cell.textContent});
    }
  }
  endRun();
});
