// Gives each node of a graph an x and a y, the same on every run. Nodes are boxes with a width and a height.

function placeGraph(nodes, edges, width, height) {
  const pairs = nodes.flatMap((node, at) => nodes.slice(0, at).map((other) => [node, other]));
  nodes.forEach((node, at) => Object.assign(node, { x: Math.sqrt(at) * Math.cos(2.4 * at), y: Math.sqrt(at) * Math.sin(2.4 * at) }));
  relax(nodes, pairs, edges, width / height);
  stretch(nodes, "x", "width", width);
  stretch(nodes, "y", "height", height);
  for (let round = 0; round < 80; round++) {
    pairs.forEach(separate);
    for (const node of nodes) {
      node.x = Math.min(Math.max(node.x, node.width / 2), width - node.width / 2);
      node.y = Math.min(Math.max(node.y, node.height / 2), height - node.height / 2);
    }
  }
}

// After Fruchterman and Reingold: nodes repel, edges pull, and gravity holds the separate parts together.
function relax(nodes, pairs, edges, aspect) {
  const bulk = (node) => Math.sqrt(node.width * node.height) / 30;
  function push([a, b], strength) {
    const [dx, dy] = [a.x - b.x, a.y - b.y];
    const force = strength(Math.hypot(dx, dy) + 0.01);
    a.dx += dx * force;
    a.dy += dy * force;
    b.dx -= dx * force;
    b.dy -= dy * force;
  }
  for (let heat = 2; heat > 0.005; heat *= 0.985) {
    for (const node of nodes) Object.assign(node, { dx: (-0.6 * node.x) / aspect ** 1.3, dy: -0.6 * node.y });
    for (const pair of pairs) push(pair, (distance) => (bulk(pair[0]) * bulk(pair[1])) / distance ** 2);
    for (const edge of edges) push(edge, (distance) => -0.5 * distance);
    for (const node of nodes) {
      const step = Math.min(1, heat / Math.hypot(node.dx, node.dy));
      node.x += node.dx * step;
      node.y += node.dy * step;
    }
  }
}

function stretch(nodes, axis, side, room) {
  const places = nodes.map((node) => node[axis]);
  const [low, high] = [Math.min(...places), Math.max(...places)];
  const span = Math.min(room - Math.max(...nodes.map((node) => node[side])) - 10, 140 * (high - low));
  for (const node of nodes) node[axis] = room / 2 + span * ((node[axis] - low) / (high - low || 1) - 0.5);
}

// Moves two boxes that overlap apart, the shorter way.
function separate([a, b]) {
  const overlapX = (a.width + b.width) / 2 + 8 - Math.abs(a.x - b.x);
  const overlapY = (a.height + b.height) / 2 + 8 - Math.abs(a.y - b.y);
  if (overlapX <= 0 || overlapY <= 0) return;
  const axis = overlapX < overlapY ? "x" : "y";
  const shift = (Math.min(overlapX, overlapY) / 2) * (a[axis] < b[axis] ? -1 : 1);
  a[axis] += shift;
  b[axis] -= shift;
}
