// Orders concepts and places them in layers. The order comes from the intents, so any part of a lattice can be drawn.

const isBelow = (node, other) => [...other.intent].every(([item, degree]) => (node.intent.get(item) ?? 0) >= degree);

// The nodes, general ones first, each with its direct parents and children among them.
function conceptOrder(concepts) {
  const nodes = concepts
    .map((concept) => ({ concept, intent: new Map(concept.intent.map(graded)), parents: [], children: [] }))
    .map((node) => ({ ...node, size: [...node.intent.values()].reduce((sum, degree) => sum + degree, 0) }))
    .sort((a, b) => a.size - b.size);
  nodes.forEach((node, at) => {
    for (const other of nodes.slice(0, at).reverse()) {
      if (isBelow(node, other) && !node.parents.some((parent) => isBelow(parent, other))) {
        node.parents.push(other);
        other.children.push(node);
      }
    }
    node.layer = Math.max(-1, ...node.parents.map((parent) => parent.layer)) + 1;
  });
  return nodes;
}

// Gives each node an x, and the room that it has in its layer. Sweeps move nodes towards their neighbours.
function placeLayers(nodes, width) {
  const layers = [];
  for (const node of nodes) (layers[node.layer] ??= []).push(node);
  function spread(layer) {
    const room = Math.min((width - 80) / layer.length, 220);
    layer.forEach((node, at) => Object.assign(node, { room, x: width / 2 + room * (at - (layer.length - 1) / 2) }));
  }
  layers.forEach(spread);
  for (let sweep = 0; sweep < 9; sweep++) {
    for (const layer of sweep % 2 ? layers.toReversed() : layers) {
      for (const node of layer) {
        const near = sweep % 2 ? node.children : node.parents;
        node.pull = near.length ? near.reduce((sum, other) => sum + other.x, 0) / near.length : node.x;
      }
      spread(layer.sort((a, b) => a.pull - b.pull));
    }
  }
  stepAside(nodes, layers);
  return layers.length;
}

// An edge that passes through a node would seem to end there.
function stepAside(nodes, layers) {
  const edges = nodes.flatMap((node) => node.parents.map((parent) => [parent, node]));
  layers.forEach((layer, depth) => {
    const crossings = edges
      .filter(([top, bottom]) => top.layer < depth && depth < bottom.layer)
      .map(([top, bottom]) => top.x + ((bottom.x - top.x) * (depth - top.layer)) / (bottom.layer - top.layer));
    for (const node of layer) {
      const places = [0, 0.15, -0.15, 0.3, -0.3].map((shift) => node.x + shift * node.room);
      node.x = places.find((x) => crossings.every((crossing) => Math.abs(crossing - x) > 16)) ?? node.x;
    }
  });
}
