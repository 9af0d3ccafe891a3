// What the browser tests use a page with. A test's steps return what they found, which ends up in the title.
const faults = [];
addEventListener("error", (event) => faults.push(event.message));

const find = (selector) => document.querySelector(selector);
const table = (title) => [...document.querySelectorAll(".table")].find((box) => box.querySelector("h3")?.textContent === title);
const heading = (box, name) => [...box.querySelectorAll("th")].find((th) => th.textContent === name);
const sort = (box, name) => heading(box, name).querySelector("button").click();
const column = (box, name) =>
  [...box.querySelector("tbody").rows].map((row) => row.cells[heading(box, name).cellIndex].firstChild.textContent.trim());

function type(control, value) {
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
}
const set = (name, value) => type(find("#viewer").elements[name], value);

// `share` is of the picture's width.
function point(name, share) {
  const box = find(".stage").getBoundingClientRect();
  const at = { clientX: box.left + share * box.width, clientY: box.top + box.height / 2, bubbles: true };
  find(".stage").dispatchEvent(new PointerEvent(name, at));
}

function finish(steps) {
  addEventListener("load", () => {
    let found = null;
    try {
      found = steps();
    } catch (fault) {
      faults.push(String(fault));
    }
    // Screenshots then show the picture in their top left corner.
    find(".frame")?.setAttribute("style", "position: fixed; top: 0; left: 0; width: 400px; z-index: 1");
    document.title = encodeURIComponent(JSON.stringify({ found, faults }));
  });
}
