/*
 * The view is what the reader has chosen: a tab, a process, a zoom and so on. It is kept in the address
 * alone, after the "#", so that Back, a reload and a shared link all show the same. Its values are
 * strings that anyone can write: look them up or read them as numbers, and show them only as text.
 */
/* exported currentView, changeView, followView */

let showView;

function currentView() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/* A null removes its key. With `replace`, Back passes over the view that is left. */
function changeView(changes, { replace = false } = {}) {
  const kept = Object.entries({ ...currentView(), ...changes }).filter(([, value]) => value !== null);
  const fragment = String(new URLSearchParams(kept)).replaceAll("%2C", ",");
  if (fragment !== location.hash.slice(1)) history[replace ? "replaceState" : "pushState"](null, "", `#${fragment}`);
  showView(currentView());
}

/* Calls show(view) after every change. */
function followView(show) {
  showView = show;
  addEventListener("hashchange", () => show(currentView()));
}
