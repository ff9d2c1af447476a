// Adds tabs, sorting, filters and editor links to a page that is complete without them.

/**
 * The elements under `parent` that match `selector`.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(parent, selector, type) {
  const elements = [...parent.querySelectorAll(selector)];
  return elements.flatMap((element) => (element instanceof type ? [element] : []));
}

/** Shows the tab that holds the element named in the address, and returns it if it is a card. */
function showTab() {
  const id = decodeURIComponent(location.hash.slice(1));
  const target = id ? document.getElementById(id) : null;
  const sections = all(document, "section", HTMLElement);
  const shown = target?.closest("section") ?? sections[0];
  for (const section of sections) {
    section.hidden = section !== shown;
  }
  for (const tab of all(document, "nav a", HTMLAnchorElement)) {
    tab.ariaCurrent = tab.hash === `#${shown?.id ?? ""}` ? "page" : null;
  }
  return target === shown ? null : target;
}

/**
 * Goes to a tab or a card, and keeps the reader's place for Back.
 * @param {string} hash
 */
function goTo(hash) {
  history.replaceState(window.scrollY, "");
  location.hash = hash;
  const card = showTab();
  if (!card) {
    window.scrollTo(0, 0);
    return;
  }
  const [search] = all(card.closest("section") ?? card, ".filters input", HTMLInputElement);
  if (search && card.hidden) {
    search.value = "";
    search.dispatchEvent(new Event("input"));
  }
  card.scrollIntoView();
}

/**
 * An item's words, with the paths that it links to.
 * @param {HTMLElement} item
 */
function searchText(item) {
  const paths = all(item, "a[data-path]", HTMLElement).map((link) => link.dataset.path);
  return [item.textContent, ...paths].join(" ").toLowerCase();
}

/** @param {HTMLElement} section */
function addFilters(section) {
  const [search] = all(section, ".filters input", HTMLInputElement);
  const buttons = all(section, ".filters button", HTMLButtonElement);
  const items = all(section, ".item", HTMLElement).map((item) => ({
    item,
    text: searchText(item),
  }));

  const apply = () => {
    const words = (search?.value ?? "").toLowerCase().split(/\s+/);
    const kinds = buttons
      .filter((button) => button.ariaPressed === "true")
      .map(({ value }) => value);
    for (const { item, text } of items) {
      const wanted = kinds.length === 0 || kinds.includes(item.dataset.kind ?? "");
      item.hidden = !wanted || !words.every((word) => text.includes(word));
    }
    for (const notice of all(section, ".nothing", HTMLElement)) {
      notice.hidden = items.some(({ item }) => !item.hidden);
    }
  };

  search?.addEventListener("input", apply);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      apply();
    });
  }
}

/** @param {HTMLTableElement} table */
function addSorting(table) {
  const headings = all(table, "th", HTMLTableCellElement);
  const rows = all(table, "tbody tr", HTMLTableRowElement);
  const collator = new Intl.Collator("en", { numeric: true });
  for (const heading of headings) {
    /** @param {HTMLTableRowElement} row */
    const key = (row) => {
      const cell = row.cells[heading.cellIndex];
      return cell?.dataset.sort ?? cell?.textContent ?? "";
    };
    heading.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of headings) {
        other.ariaSort = null;
      }
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      table.tBodies[0]?.append(
        ...[...rows].sort((a, b) => sign * collator.compare(key(a), key(b))),
      );
    });
  }
}

/**
 * The address that opens a linked place in `editor`.
 * @param {string} editor
 * @param {HTMLInputElement} root
 * @param {HTMLAnchorElement} link
 */
function address(editor, root, link) {
  const { path = "", line } = link.dataset;
  // Explorer's "Copy as path" adds the quotes.
  const folder = root.value.trim().replace(/^"(.*)"$/, "$1");
  const parts = `${folder}/${path}`.split(/[\\/]/).filter(Boolean);
  const absolute = parts
    .map(encodeURIComponent)
    .join("/")
    .replace(/^(\w)%3A/, "$1:");
  const isOnShare = /^[\\/]{2}/.test(folder);
  if (editor === "vscode") {
    return `vscode://file/${isOnShare ? "/" : ""}${absolute}:${line ?? "1"}`;
  }
  if (editor === "rider") {
    // JetBrains addresses count lines from 0.
    const place = encodeURIComponent(`${path}:${String(Number(line ?? "1") - 1)}`);
    const project = encodeURIComponent(root.dataset.project ?? "");
    return `jetbrains://rd/navigate/reference?project=${project}&path=${place}`;
  }
  return `file://${isOnShare ? "" : "/"}${absolute}`;
}

function addEditorLinks() {
  const [editor] = all(document, "#editor", HTMLSelectElement);
  const [root] = all(document, "#root", HTMLInputElement);
  if (!editor || !root) {
    return;
  }
  const relink = () => {
    for (const link of all(document, "a[data-path]", HTMLAnchorElement)) {
      link.href = address(editor.value, root, link);
    }
  };
  editor.addEventListener("change", relink);
  root.addEventListener("input", relink);
  // After Back, the browser refills the boxes with no event of their own.
  window.addEventListener("pageshow", relink);
  relink();
}

document.body.classList.add("has-script");
all(document, "section", HTMLElement).forEach(addFilters);
all(document, "table", HTMLTableElement).forEach(addSorting);
addEditorLinks();
showTab()?.scrollIntoView();
// An editor's web view cancels clicks on links within the page.
for (const link of all(document, 'a[href^="#"]', HTMLAnchorElement)) {
  link.addEventListener("click", () => {
    goTo(link.hash);
  });
}
window.addEventListener("hashchange", () => {
  showTab()?.scrollIntoView();
  if (typeof history.state === "number") {
    window.scrollTo(0, history.state);
  }
});
