// The drawing that both pages share. Nodes are the switches, then the hosts.
// Cable c has channel 2c from a to b, and channel 2c + 1 back.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const percent = (share) => (share === undefined ? "–" : `${Math.round(100 * share)}%`);
// Plotly reads tags in its labels.
const inert = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function element(tag, text, parent) {
  const made = parent.appendChild(document.createElement(tag));
  made.textContent = text;
  return made;
}

function fillTable(parent, headings, rows) {
  parent.replaceChildren();
  const table = element("table", "", parent);
  return [headings, ...rows].map((cells, index) => {
    const row = element("tr", "", table);
    cells.forEach((cell) => element(index ? "td" : "th", cell, row));
    return row;
  }).slice(1);
}

const fabric = (() => {
  const { nodes, cables, switches, tiered } = data.fabric;
  const COLOURS = ["#d5d9de", "#a9c8e4", "#5fa2d1", "#f0c030", "#ee7d1e", "#b3122b"];
  const MARK = "#9c1fd6", MOST_MATCHES = 30, MOST_LABELS = 400, MOST_POINTS = 2000;
  const map = byId("map");
  const everyNode = nodes.name.map((_, node) => node), everyCable = cables.a.map((_, cable) => cable);
  const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
  const bounds = (values) => values.reduce(([a, b], v) => [Math.min(a, v), Math.max(b, v)], [Infinity, -Infinity]);
  let layer = null, marked = {}, opened = null, ranges = rangesAround(everyNode);

  // Parallel cables part in the middle, and so does a cable from those that it would cover.
  const drawn = new Map();
  const middles = everyCable.map((cable) => {
    const [a, b] = bounds([cables.a[cable], cables.b[cable]]);
    const earlier = drawn.get(`${a} ${b}`) ?? 0;
    drawn.set(`${a} ${b}`, earlier + 1);
    const dx = nodes.x[b] - nodes.x[a], dy = nodes.y[b] - nodes.y[a], length = Math.hypot(dx, dy) || 1;
    const x = nodes.x[a] + dx / 2, y = nodes.y[a] + dy / 2, side = Math.ceil(earlier / 2) * (earlier % 2 ? 1 : -1);
    if (tiered) return dy ? [x + side * 0.04 / data.fabric.leaves, y] : [x, y + 0.15 + 0.02 * side];
    const bow = 0.05 * side + (length > 1.5 && !(dx && dy) ? 0.4 : 0);
    return [x - bow * dy / length, y + bow * dx / length];
  });

  function rangesAround(shown) {
    return [[nodes.x, tiered ? 0.6 / data.fabric.leaves : 0.5], [nodes.y, 0.3]].map(([values, least]) => {
      const [low, high] = bounds(shown.map((node) => values[node]));
      const margin = Math.max(least, 0.05 * (high - low));
      return [low - margin, high + margin];
    });
  }

  // One shape for many cables draws several times faster than a trace with gaps.
  const shape = (paths, line, opacity = 1) => ({ type: "path", path: paths.join(""), line, opacity, layer: "below" });
  const at = (node) => `${nodes.x[node]},${nodes.y[node]}`;
  const paths = everyCable.map((cable) => {
    const middle = middles[cable].map((value) => value.toFixed(6));
    return `M${at(cables.a[cable])}L${middle}L${at(cables.b[cable])}`;
  });
  const pathsOf = (chosen = []) => chosen.map((cable) => paths[cable]);

  function inside(node) {
    const [[left, right], [bottom, top]] = ranges;
    return nodes.x[node] > left && nodes.x[node] < right && nodes.y[node] > bottom && nodes.y[node] < top;
  }

  const points = (chosen, style) => ({
    mode: "markers", x: chosen.map((node) => nodes.x[node]), y: chosen.map((node) => nodes.y[node]),
    customdata: chosen, hoverinfo: "none", ...style,
  });

  // As many names as fit at this zoom.
  function labels(candidates, size) {
    const [[left, right], [bottom, top]] = ranges, boxes = [], shown = [];
    for (const node of new Set(candidates)) {
      const x = (nodes.x[node] - left) / (right - left) * map.clientWidth, half = 3.4 * nodes.name[node].length + 4;
      const y = (nodes.y[node] - bottom) / (top - bottom) * map.clientHeight + (node < switches ? 14 : -9);
      if (x < half || x + half > map.clientWidth) continue;
      if (boxes.some((box) => Math.abs(box.y - y) < 14 && Math.abs(box.x - x) < box.half + half)) continue;
      boxes.push({ x, y, half });
      shown.push(node);
    }
    return points(shown, {
      mode: "markers+text", marker: { size, opacity: 0 }, hoverinfo: "skip",
      text: shown.map((node) => inert(nodes.name[node])),
      textposition: shown.map((node) => (node < switches ? "top center" : "bottom center")),
      textfont: { size: 11, color: "#111", shadow: "0 0 2px #fff, 0 0 2px #fff, 0 0 3px #fff, 0 0 4px #fff" },
    });
  }

  const endsOf = (place) => [...new Set([
    ...(place.nodes ?? []), ...[...(place.cables ?? []), ...(place.down ?? [])].flatMap((c) => [cables.a[c], cables.b[c]]),
    ...(place.gaps ?? []).flat(),
  ])];

  function draw() {
    const bins = COLOURS.map(() => []), steps = COLOURS.length - 1, ends = endsOf(marked);
    const visible = everyNode.filter(inside), shownSwitches = visible.filter((node) => node < switches);
    const near = everyCable.filter((cable) => inside(cables.a[cable]) || inside(cables.b[cable]));
    const crowded = near.length > MOST_POINTS, size = clamp(110 / Math.sqrt(shownSwitches.length), 4, 14);
    for (const cable of everyCable) {
      const value = Math.max(layer.values[2 * cable], layer.values[2 * cable + 1]);
      bins[Math.min(steps, Math.ceil(steps * value / layer.top - 1e-6)) || 0].push(cable);
    }
    // The few hot cables of a large fabric must stand out among the many others.
    const widthOf = (bin, i) => clamp((12 + 4 * i) / Math.sqrt(Math.min(near.length, i > 2 ? bin.length : Infinity)), 0.3, 1.4 + 0.4 * i);
    const shapes = [
      ...bins.map((bin, i) => shape(pathsOf(bin), { color: COLOURS[i], width: widthOf(bin, i) }, ends.length ? 0.5 : 1)),
      shape(pathsOf(marked.cables), { color: MARK, width: clamp(12 / Math.sqrt(marked.cables?.length ?? 1), 1, 5) }, 0.6),
      shape(pathsOf(layer.down), { color: "#000", width: 3, dash: "dot" }),
      shape((marked.gaps ?? []).map(([a, b]) => `M${at(a)}L${at(b)}`), { color: MARK, width: 2.5, dash: "dash" }),
    ].filter((made) => made.path);
    const handles = crowded ? [] : near;
    const traces = [
      {
        mode: "lines", line: { width: 0 }, hoverinfo: "none", customdata: handles.map((cable) => -1 - cable),
        x: handles.map((cable) => middles[cable][0]), y: handles.map((cable) => middles[cable][1]),
      },
      points(crowded ? [] : visible.slice(shownSwitches.length), { marker: { size: Math.max(3, size / 2.5), color: "#57606a" } }),
      points(shownSwitches, { marker: { size, symbol: "square", color: "#26384a" } }),
      points(ends.slice(0, MOST_POINTS), { marker: { size: size + 6, symbol: "circle-open", color: MARK, line: { width: 2 } } }),
      labels([...ends.filter(inside), ...(visible.length > MOST_LABELS ? shownSwitches : visible)], size),
    ];
    const [xaxis, yaxis] = ranges.map((range) => ({ visible: false, range: [...range] }));
    const layout = { xaxis, yaxis, shapes, margin: { l: 0, r: 0, t: 0, b: 0 }, showlegend: false, dragmode: "pan", hovermode: "closest" };
    return Plotly.react(map, traces, layout, { scrollZoom: true, displayModeBar: false, responsive: true, doubleClick: false });
  }

  const end = (node, port) => (node < switches ? `${nodes.name[node]} port ${port}` : nodes.name[node]);
  const endNames = (cable) => [end(cables.a[cable], cables.aPort[cable]), end(cables.b[cable], cables.bPort[cable])];
  const channelName = (channel) => (channel % 2 ? endNames(channel >> 1).reverse() : endNames(channel >> 1)).join(" → ");
  const cablesOf = (node) => everyCable.filter((cable) => cables.a[cable] === node || cables.b[cable] === node);

  function listPorts() {
    if (opened === null) return byId("ports").replaceChildren();
    const rows = cablesOf(opened).map((cable) => {
      const back = Number(cables.a[cable] !== opened), values = [back, 1 - back].map((way) => layer.values[2 * cable + way]);
      return [(back ? cables.bPort : cables.aPort)[cable], endNames(cable)[1 - back], cables.rate[cable], ...values.map(percent)];
    });
    fillTable(byId("ports"), ["Port", "To", "Rate", `${layer.name}: out`, "in"], rows.sort((a, b) => a[0] - b[0]));
  }

  function colour(chosen) {
    layer = chosen;
    byId("legend").replaceChildren();
    COLOURS.forEach((colour, i) => {
      const entry = element("span", "", byId("legend"));
      element("i", "", entry).style.background = colour;
      entry.append(i ? `to ${percent(layer.top * i / (COLOURS.length - 1))}` : layer.least ?? "none");
    });
    element("span", layer.meaning, byId("legend")).className = "quiet";
    listPorts();
    return draw();
  }

  function show(place, text, node = null) {
    [marked, opened] = [place, node];
    const ends = endsOf(place);
    ranges = rangesAround(ends.length ? ends : everyNode);
    byId("status").textContent = text;
    document.querySelectorAll(".chosen").forEach((other) => other.classList.remove("chosen"));
    listPorts();
    draw();
  }

  function open(node) {
    byId("matches").replaceChildren();
    show({ nodes: [node], cables: cablesOf(node) }, nodes.title[node], node);
  }

  function leadTo(target, place, text) {
    target.dataset.place = "";
    target.onclick = () => {
      show(place, text);
      target.classList.add("chosen");
    };
  }

  function matches() {
    const wanted = byId("search").value.trim().toLowerCase();
    const found = everyNode.filter((node) => wanted && nodes.title[node].toLowerCase().includes(wanted));
    const exact = (node) => Number(nodes.name[node].toLowerCase().split(" ")[0] === wanted);
    return found.sort((a, b) => exact(b) - exact(a));
  }

  async function start(layers, choose) {
    layers.forEach((name) => element("option", name, byId("layer")));
    byId("layer").onchange = choose;
    await choose();
    map.on("plotly_relayout", () => {
      const now = [map.layout.xaxis.range, map.layout.yaxis.range].map((range) => [...range]);
      if (String(now) === String(ranges)) return;
      ranges = now;
      draw();
    });
    map.on("plotly_click", ({ points: [{ customdata }] }) => customdata >= 0 && open(customdata));
    map.on("plotly_unhover", () => { byId("tip").hidden = true; });
    map.on("plotly_hover", ({ points: [{ customdata }] }) => {
      const both = [0, 1].map((way) => 2 * (-1 - customdata) + way);
      byId("tip").hidden = false;
      byId("tip").textContent = customdata >= 0 ? nodes.title[customdata]
        : both.map((channel) => `${channelName(channel)}: ${percent(layer.values[channel])}`).join("\n");
    });
    byId("whole").onclick = () => show({}, "");
    byId("search").oninput = () => {
      const found = matches();
      byId("matches").replaceChildren();
      for (const node of found.slice(0, MOST_MATCHES)) {
        element("button", nodes.title[node], byId("matches")).onclick = () => open(node);
      }
      if (byId("search").value) byId("status").textContent = `Names that match: ${found.length}`;
    };
    byId("search").onkeydown = ({ key }) => { if (key === "Enter" && matches().length) open(matches()[0]); };
    document.body.dataset.ready = "";
  }

  return { start, colour, leadTo, channelName };
})();
