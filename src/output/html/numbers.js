/* Numbers as people read them, for what the scripts draw. Tables and sentences come ready-made. */
/* exported number, duration, offset, percent, bytes, plural, largest, smallest, best, clamp */

const wholeFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const shortFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function number(value) {
  return (value >= 100 ? wholeFormat : shortFormat).format(value);
}

/* "2.5 s", "3 min 20 s" or "16 h 41 min 33 s". Parts that are 0 at the end are left out. */
function offset(seconds, decimals = 3) {
  const rounded = Number(Math.abs(seconds).toFixed(decimals));
  const parts = [[Math.floor(rounded / 3600), "h"], [Math.floor(rounded / 60) % 60, "min"],
    [Number((rounded % 60).toFixed(decimals)), "s"]];
  const shown = parts.slice(parts.findIndex(([amount]) => amount), parts.findLastIndex(([amount]) => amount) + 1);
  return rounded ? (seconds < 0 ? "-" : "") + shown.map((part) => part.join(" ")).join(" ") : "0 s";
}

function duration(ms) {
  if (ms >= 100_000) return offset(ms / 1000, 0);
  return ms >= 1000 ? `${number(ms / 1000)} s` : `${number(ms)} ms`;
}

/* Never 0% or 100% unless it is that, but for the last digits in which sums of times differ. */
function percent(share) {
  if (share > 0 && share < 1e-4) return "<0.01%";
  if (share > 0.999 && share < 1 - 1e-12) return ">99.9%";
  return `${Number((100 * share).toFixed(share < 0.01 ? 2 : 1))}%`;
}

function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(count, 1)) / 10));
  return `${number(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function largest(values) {
  return values.reduce((a, b) => Math.max(a, b), -Infinity);
}

function smallest(values) {
  return values.reduce((a, b) => Math.min(a, b), Infinity);
}

/* The first item with the highest score; undefined if there is none. */
function best(items, scoreOf) {
  let found, highest = -Infinity;
  for (const item of items) {
    const score = scoreOf(item);
    if (score > highest) [found, highest] = [item, score];
  }
  return found;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
