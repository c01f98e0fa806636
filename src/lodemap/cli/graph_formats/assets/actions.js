// What the user can do. Each action leads to a new place, which is shown and entered in the browser's history.
"use strict";

const actions = (() => {
  const searchBox = document.getElementById("search");
  let firstSight;
  let place;
  let arrangement;

  const arrange = (sight, all = links.between(sight.boxes())) => layout.arrange(sight, all, camera.view());
  const subjects = () => place.chain ?? (place.item ? [place.item] : []);
  const remember = () => history.replaceState(camera.position(), "", address.of(place, firstSight));

  /** Draw the place, and say whether any box moved. */
  function draw() {
    const all = links.between(place.sight.boxes());
    const { boxes } = arrange(place.sight, all);
    const selected = links.select(all, place);
    canvas.draw(place, boxes, selected);
    const [drawn, relevant] = [selected.drawn, selected.relevant].map(({ length }) => length.toLocaleString("en"));
    document.getElementById("left-out").textContent = drawn === relevant ? "" : `Main links: ${drawn} of ${relevant}`;
    const before = arrangement;
    arrangement = boxes.map((box) => box.item.id).join();
    return arrangement !== before;
  }

  function showText() {
    if (searchBox.value !== place.query) searchBox.value = place.query;
    panel.show(place);
  }

  function go(next) {
    const left = address.of(place, firstSight);
    place = { query: "", ...next };
    if (draw() || !camera.shows(subjects())) camera.frame(subjects());
    showText();
    const entered = address.of(place, firstSight);
    if (entered !== left) history.pushState(camera.position(), "", entered);
  }

  /** Draw the place that the address names, for the window's present size. */
  function drawAddress() {
    firstSight = Sight.first((sight) => arrange(sight).isLegible);
    place = address.read(firstSight);
    draw();
    if (!camera.restore(history.state)) camera.frame(subjects());
  }

  function resume() {
    drawAddress();
    showText();
  }

  function choose(item, symbol) {
    go({ sight: item ? place.sight.revealing(item) : place.sight, item, symbol });
  }

  const open = (folder) => go({ sight: place.sight.opening(folder), item: folder });
  const close = (folder) => go({ sight: place.sight.closing(folder), item: folder });

  function showAllOf(folder) {
    go({ sight: place.sight.showingAllOf(folder), item: folder === tree.root ? null : folder });
  }

  /** Every folder off the chain is closed, so that its files stand near each other. */
  function traceCycle(file) {
    const chain = tree.chain(file);
    go({ sight: new Sight().revealing(...chain), item: file, chain });
  }

  function find(query) {
    place = { ...place, query };
    showText();
    remember();
  }

  function fit() {
    camera.fit();
    remember();
  }

  function startAgain() {
    go({ sight: firstSight });
    camera.frame([]);
    remember();
  }

  function start() {
    resume();
    addEventListener("popstate", resume);
    camera.onMoved(remember);
    camera.onResized(drawAddress);
  }

  return { place: () => place, start, choose, open, close, showAllOf, traceCycle, find, fit, startAgain };
})();
