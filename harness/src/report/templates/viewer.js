// The image viewer. A page opened from a file may show images but not read their pixels, so exposure and the
// error maps are filters, which the browser applies.
"use strict";

if (document.getElementById("viewer")) {
  const root = document.getElementById("viewer");
  const part = (name) => root.querySelector(`.${name}`);
  const controls = root.elements;
  const stage = part("stage");
  const [ownImage, otherImage] = ["own", "other"].map((name) => part(name).querySelector("img"));
  const pictures = new Map(JSON.parse(root.querySelector("script").textContent).map((each) => [each.point, each]));
  const RAMPS = {
    absolute: [[0, 0, 0], [80, 20, 120], [185, 55, 120], [250, 135, 95], [255, 250, 190]],
    signed: [[5, 50, 110], [70, 150, 205], [255, 255, 255], [230, 130, 50], [120, 30, 0]],
  };
  // The image's point at the middle of the stage, as shares of its width and height.
  let middle = [0.5, 0.5];

  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
  const current = () => pictures.get(controls.point.value);
  const option = (picture) => new Option(`${picture.point}: ${picture.settings}`, picture.point);
  const fill = (select, options) => {
    select.replaceChildren(options.reduce((all, each) => (all.append(each), all), new DocumentFragment()));
  };

  // A PNG holds sRGB(x / (1 + x)). This undoes both, scales x, and does both again.
  function exposed(stored, factor) {
    const curved = stored <= 0.04045 ? stored / 12.92 : ((stored + 0.055) / 1.055) ** 2.4;
    const scaled = (factor * curved) / (1 + (factor - 1) * curved);
    return scaled <= 0.0031308 ? 12.92 * scaled : 1.055 * scaled ** (1 / 2.4) - 0.055;
  }

  function setTables(filter, table) {
    const channels = root.querySelectorAll(`#${filter} feComponentTransfer > *`);
    // The browser rounds down, so half a step is added.
    const values = (channel) => table(channel).map((value) => value + 0.5 / 255);
    channels.forEach((each, channel) => each.setAttribute("tableValues", values(channel).join(" ")));
  }

  function drawExposure(stops) {
    const step = (_, byte) => exposed(byte / 255, 2 ** stops);
    setTables("exposure-filter", () => Array.from({ length: 256 }, step));
    stage.classList.toggle("exposed", stops !== 0);
    controls.stops.value = `${stops > 0 ? "+" : ""}${stops} EV`;
  }

  // The stage holds abs(own - other), or for the signed map own's mean in red and the other's in green.
  function drawMap(mode) {
    const range = Number(controls.range.value);
    const gain = 255 / range;
    const row = mode === "signed" ? `${gain / 2} ${-gain / 2} 0 0 0.5 ` : `${`${gain / 3} `.repeat(3)}0 0 `;
    root.querySelector("#map-filter feColorMatrix").setAttribute("values", `${row.repeat(3)}0 0 0 1 0`);
    setTables("map-filter", (channel) => RAMPS[mode].map((color) => color[channel] / 255));
    part("ramp").style.background = `linear-gradient(to right, ${RAMPS[mode].map((color) => `rgb(${color})`)})`;
    part("ramp-low").textContent = mode === "signed" ? `darker by ${range}` : "0";
    part("ramp-high").textContent = `${mode === "signed" ? "brighter by " : ""}${range} of 255`;
  }

  function draw() {
    const own = current();
    const other = pictures.get(controls.against.value);
    const otherPath = other?.image ?? own.reference;
    const mode = otherPath ? controls.mode.value : "alone";
    for (const [image, path] of [[ownImage, own.image], [otherImage, otherPath ?? own.image]]) {
      if (image.getAttribute("src") !== path) image.src = path;
    }
    root.dataset.mode = mode;
    controls.mode.disabled = !otherPath;
    controls.exposure.disabled = !own.is_linear || mode in RAMPS;
    drawExposure(controls.exposure.disabled ? 0 : Number(controls.exposure.value));
    if (mode in RAMPS) drawMap(mode);

    const zoom = 2 ** Number(controls.zoom.value);
    middle = middle.map((share) => clamp(share, 0.5 / zoom, 1 - 0.5 / zoom));
    const [left, top] = middle.map((share) => `${100 * (0.5 - share * zoom)}%`);
    root.style.setProperty("--view", `translate(${left}, ${top}) scale(${zoom})`);
    root.style.setProperty("--split", `${controls.split.value}%`);
    controls.factor.value = `${Number(zoom.toFixed(1))}×`;
    part("own-name").textContent = `Point ${own.point}`;
    part("other-name").textContent = other ? `Point ${other.point}` : "Reference";
    part("results").textContent = `${own.settings}. ${own.results}`;
  }

  // Only points with the same reference share a view and an exposure.
  let listedShot;
  function show(point) {
    controls.point.value = point;
    const { reference, shot } = current();
    if (shot !== listedShot) {
      const rivals = [...pictures.values()].filter((each) => shot !== null && each.shot === shot);
      fill(controls.against, [new Option(reference ? "the reference" : "nothing", ""), ...rivals.map(option)]);
      listedShot = shot;
    }
    draw();
  }

  function shareAt(event) {
    const box = stage.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  }

  // What is under the pointer stays there.
  function zoomAt(event, level) {
    const before = 2 ** -Number(controls.zoom.value);
    controls.zoom.value = level;
    const change = before - 2 ** -Number(controls.zoom.value);
    middle = shareAt(event).map((share, axis) => middle[axis] + (share - 0.5) * change);
    draw();
  }

  let drag = null;
  part("frame").onpointerdown = (event) => {
    const movesSplit = event.target === part("handle") || Number(controls.zoom.value) === 0;
    drag = { movesSplit, from: shareAt(event), middle };
    event.preventDefault();
  };
  addEventListener("pointermove", (event) => {
    if (!drag) return;
    const shares = shareAt(event);
    const scale = 2 ** -Number(controls.zoom.value);
    if (drag.movesSplit) controls.split.value = 100 * shares[0];
    else middle = shares.map((share, axis) => drag.middle[axis] - (share - drag.from[axis]) * scale);
    draw();
  });
  ["pointerup", "pointercancel"].forEach((name) => addEventListener(name, () => (drag = null)));
  part("frame").ondblclick = (event) => zoomAt(event, Number(controls.zoom.value) > 0 ? 0 : 2);
  part("frame").onwheel = (event) => {
    // Without a key the wheel scrolls the page. A pinch arrives with Ctrl.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomAt(event, Number(controls.zoom.value) - clamp(event.deltaY / 100, -0.5, 0.5));
  };

  const turn = (steps) => {
    const { options, selectedIndex } = controls.point;
    show(options[(selectedIndex + steps + options.length) % options.length].value);
  };
  controls.previous.onclick = () => turn(-1);
  controls.next.onclick = () => turn(1);
  root.oninput = () => show(controls.point.value);
  ownImage.onload = () => root.style.setProperty("--aspect", ownImage.naturalWidth / ownImage.naturalHeight);
  for (const image of [ownImage, otherImage]) {
    // A map of one picture against nothing would pass for an error.
    const check = () => {
      const isMissing = [ownImage, otherImage].some((each) => each.complete && each.naturalWidth === 0);
      [part("missing").hidden, part("frame").hidden] = [!isMissing, isMissing];
    };
    ["load", "error"].forEach((name) => image.addEventListener(name, check));
  }

  fill(controls.point, [...pictures.values()].map(option));
  show(controls.point.value);
  window.viewer = { has: (point) => pictures.has(point), show };
}
