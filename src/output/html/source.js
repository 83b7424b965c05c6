/* The source of one file, with each line's share of the samples. */
/* global best, element, percent, picker, quiet */
/* exported sourceView, scrollToMarkedLine */

const CONTEXT_LINES = 3;

/* The numbers of the lines to list, with null where some are skipped. */
function excerpt(charged, text) {
  const wanted = new Set(charged);
  for (const centre of charged) {
    for (let offset = -CONTEXT_LINES; offset <= CONTEXT_LINES; offset++) if (centre + offset in text) wanted.add(centre + offset);
  }
  return [...wanted].sort((a, b) => a - b).flatMap((n, i) => (i > 0 && n in text && !wanted.has(n - 1) ? [null, n] : [n]));
}

function sourceListing(text, lines, all, marked) {
  const shares = new Map(lines.map(([n, self, total]) => [n, [self / all, total / all]]));
  const row = (tag, cells) => element("tr", {}, cells.map((cell, i) => element(tag, { className: i < 3 ? "number" : "" }, cell)));
  const rows = excerpt([...shares.keys()], text).map((n) => {
    const [self, total] = shares.get(n) ?? [0, 0];
    const made = row("td", [self > 0 && percent(self), total > 0 && percent(total), String(n ?? "⋮"), text[n]]);
    made.style.background = `color-mix(in srgb, var(--series-1) ${50 * Math.sqrt(self)}%, transparent)`;
    if (n === marked) made.ariaCurrent = "true";
    return made;
  });
  return element("div", { className: "source", tabIndex: 0, role: "group", ariaLabel: "Source" }, element("table", {},
    element("thead", {}, row("th", ["self", "total", "line", "source"])), element("tbody", {}, rows)));
}

/* A narrow picker cuts off the end of a choice, so the file's own name comes before its folder. */
function fileChoice(path, share) {
  const slash = path.lastIndexOf("/");
  return [share > 0 && percent(share), path.slice(slash + 1), slash > 0 && path.slice(0, slash)].filter(Boolean).join(" · ");
}

/*
 * `charged` lists the files that have samples, heaviest first, and `all` is the amount of all samples.
 * Shows the place { file, line }; without a line, the heaviest.
 */
function sourceView(files, charged, all, { place, onPickFile }) {
  const shown = charged.find(({ file }) => file === place.file);
  if (!shown) return [quiet("This call has no source line.")];
  const { name, text } = files[shown.file], line = place.line ?? best(shown.lines, ([, self]) => self)?.[0];
  const select = picker("File", charged.map(({ file, self }) => fileChoice(files[file].name, self / all)),
    (index) => onPickFile(charged[index].file));

  select.selectedIndex = charged.indexOf(shown);
  return [element("div", { className: "controls" }, select, element("code", { className: "path" }, line ? `${name}:${line}` : name)),
    sourceListing(text ?? {}, shown.lines, all, line), text === null && quiet("This file's text is not in the page.")].filter(Boolean);
}

/* Scrolls the listing, and not the window. */
function scrollToMarkedLine(within) {
  const row = within.querySelector(".source [aria-current]"), listing = row?.closest(".source");
  listing?.scrollTo(0, row.offsetTop - listing.clientHeight / 2);
}
