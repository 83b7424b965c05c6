/* The bar at the top of a report, with its tabs, a link to the notes, and the picker of processes. */
/* global button, changeView, element, number, picker, plural */
/* exported tabBar, linkProcesses */

function pickProcess(process) {
  changeView({ process: process?.id ?? null, mark: null });
}

function showNotes() {
  changeView({ tab: "overview" });
  Object.assign(document.getElementById("notes"), { tabIndex: -1 }).focus();
}

/* Tabs are { id, title }. The bar's update(tab, process, noteCount) shows which are chosen. */
function tabBar(tabs, { processes, process_count: count }) {
  const buttons = tabs.map(({ id, title }) => button(title, () => {
    changeView({ tab: id });
    scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
  }));
  const select = processes.length > 1 &&
    picker("Process", [`All ${number(count)} processes`, ...processes.map(({ choice }) => choice)],
      (index) => pickProcess(processes[index - 1]));
  const toNotes = button("", showNotes, { className: "to-notes", title: "Read these before you rely on the figures" });
  const bar = element("nav", { ariaLabel: "Parts of the report" }, element("div", { className: "tabs" }, buttons),
    toNotes, select);

  bar.update = (tab, process, noteCount) => {
    Object.assign(toNotes, { hidden: noteCount === 0, textContent: plural(noteCount, "note") });
    buttons.forEach((each, i) => { each.ariaCurrent = tabs[i] === tab ? "page" : null; });
    if (select) select.selectedIndex = processes.indexOf(process) + 1;
  };
  return bar;
}

/* In the table of processes, a row's first cell picks its process. A log may have no pid, so there the last does. */
function linkProcesses(processes) {
  const rows = document.querySelectorAll("#processes tbody tr");
  const byPid = document.querySelector("#processes th")?.textContent === "Pid";
  for (const process of processes.filter(({ row }) => row < rows.length)) {
    const cell = byPid ? rows[process.row].firstChild : rows[process.row].lastChild;
    const pick = () => {
      pickProcess(process);
      document.querySelector("nav select").focus();
      scrollTo(0, 0);
    };
    cell.replaceChildren(button(cell.textContent || process.label, pick, { className: "link", title: "Show only this process" }));
  }
}
