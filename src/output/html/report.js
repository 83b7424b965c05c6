/* A report's page: shows the tab and the process that the view names, and has their cards follow the view. */
/* global card, currentView, curveCards, fitTables, followView, linkProcesses, profileCard, quiet, showCharts, tabBar,
   timelineCard, timelinePlans */
/* exported reportPage */

/* The data of one process, or with `chosen` undefined, of all. */
function narrowedData(data, chosen) {
  const isShown = (id) => !chosen || id === chosen.id, ofSeveral = data.process_count > 1;
  const bands = data.timeline.bands.filter(([process]) => isShown(process)).map(([, band, count, ns]) => ({ band, count, ns }));
  return {
    processes: chosen ? [chosen] : data.processes,
    figures: chosen ?? data.total,
    timeline: { ...data.timeline, series: data.timeline.series.filter(({ process }) => isShown(process)) },
    bands,
    roundedToZero: bands.reduce((sum, { ns, count }) => sum + (ns === 0 ? count : 0), 0),
    samples: data.profile.samples[chosen?.id ?? "all"] ?? {},
    whose: ofSeveral ? `, of ${chosen?.label ?? "all processes"}` : "",
  };
}

/* Fills the places that the tab has for scripts, and returns the cards that follow the view. */
function fillTab(tab, data, chosen, view) {
  const { processes, figures, timeline, bands, roundedToZero, samples, whose } = narrowedData(data, chosen);
  const fill = (selector, make) => {
    const place = tab.querySelector(selector), made = place && make();
    place?.replaceChildren(made ?? "");
    return made;
  };
  const cards = [
    fill("[data-charts=timeline]", () => timelineCard(timeline, { processes, tab: tab.dataset.tab, view, roundedToZero })),
    fill("[data-profile]", () => profileCard(data.profile, samples, tab, whose)),
  ];
  fill("[data-charts=curves]", () => curveCards(bands, figures));
  if (chosen && !tab.querySelector("section")) {
    tab.append(card("nothing", tab.dataset.title, quiet(`This page has none of this for ${chosen.label} alone.`)));
  }
  return cards.filter(Boolean);
}

function hasContent(tab, data) {
  const id = tab.dataset.tab;
  return id === "overview" || tab.querySelector("section") || data.profile.weights.some((type) => type.tab === id) ||
    (id === "memory" && timelinePlans(data.timeline, data.processes, id).length > 0);
}

/* Returns a function that draws the page. */
function reportPage(data) {
  const main = document.querySelector("main"), ofAllProcesses = main.cloneNode(true);
  const tabs = [...main.children].filter((tab) => hasContent(tab, data)).map(({ dataset }) => ({ id: dataset.tab, title: dataset.title }));
  const bar = tabBar(tabs, data);
  let shown = {}, cards = [];

  function replaceTab({ tab, process, view }) {
    const source = process ? document.getElementById(`process-${process.id}`).content : ofAllProcesses;
    const made = source.querySelector(`[data-tab="${tab.id}"]`).cloneNode(true);
    showCharts(() => {
      cards = fillTab(made, data, process, view);
      main.replaceChildren(made);
    });
    linkProcesses(data.processes);
    bar.update(tab, process, source.querySelectorAll("#notes li").length);
  }

  function show(view, anew) {
    const tab = tabs.find(({ id }) => id === view.tab) ?? tabs[0];
    const process = data.processes.length > 1 ? data.processes.find(({ id }) => String(id) === view.process) : undefined;
    if (anew || tab !== shown.tab || process !== shown.process) replaceTab({ tab, process, view });
    shown = { tab, process };
    for (const each of cards) each.update(view);
    fitTables();
  }

  main.before(bar);
  main.addEventListener("click", ({ target }) => target.dataset.startNs && document.getElementById("timeline")?.reveal(target));
  followView(show);
  return () => show(currentView(), true);
}
