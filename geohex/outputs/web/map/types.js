// What `map_data.py` sends. Positions are in hexes, and y runs down.

/** @typedef {number[][]} Shape Rings or lines as x, y, x, y…, each point counted from the last. */
/** @typedef {{colour: string, width_mm: number, opacity: number, dash_mm?: number[] | null}} Pen */
/** @typedef {Pen & {kind: "fill" | "pen" | "mark" | "emblem", glyph: number, size_mm: number}} Paint */
/** @typedef {{label: string, fromMm: number, paints: Paint[], rows: number[], starts?: number[]}} Entry A line that tapers `starts` at a share of its width. */
/** @typedef {{url?: string, box: number[], runs?: Shape, pen?: Pen, fill: string, opacity: number}} Stroke */
/** @typedef {{face: string, colour: string, halo: boolean, layer: string}} Face */
/** @typedef {Face & {place: string, size_pt: number, from_hex_mm: number, rank: number, spots: any[][]}} Lettering */
/** @typedef {Face & {size: number, letters: [string, number, number, number][]}} Capitals */
/** @typedef {{rows: number[], corner: number[], ground: Stroke[], symbols: number[]}} Mend New scenery for some hexes. */
/**
 * @typedef {object} Scenery
 * @property {number[]} frame
 * @property {Stroke[]} ground
 * @property {Stroke[]} borders
 * @property {number[]} symbols Five numbers each: x, y and size in hundredths, glyph, and if it is tall.
 * @property {Capitals[]} capitals
 * @property {string[] | null} numbers What a close-up writes on its hexes, in place of their labels.
 */
/**
 * @typedef {object} MapData
 * @property {string} title
 * @property {string} credits
 * @property {number[]} size
 * @property {number} steps Of a shape, in one hex.
 * @property {number} hexMiles
 * @property {boolean} isPlan Its hexes are never drawn or named.
 * @property {Record<string, any>} theme
 * @property {Scenery} scenery
 * @property {Mend[]} mends
 * @property {Record<string, Shape[]>} shapes
 * @property {Shape[]} outline
 * @property {{labels: string[], centres: number[][]}} hexes
 * @property {Record<string, Record<string, Entry[]>>} styles
 * @property {Record<string, {title: string, entries: Entry[]}>} layers
 * @property {Record<string, [heading: string, rows: [layer: string, label: string][]][]>} legends By style.
 * @property {string} style
 * @property {Record<string, Lettering[]>} lettering
 * @property {{url: string, box: number[]} | null} relief
 * @property {[string, string | null, string | null, number][][]} glyphs
 */
/** @typedef {{x: number, y: number, scale: number}} View It puts (east, south) at (x + east * scale, y + south * scale), in CSS pixels. */
/** @typedef {[name: string, kind: string, row: number, otherNames?: string]} Place */
/** @typedef {{title: string, sections: [tab: string, heading: string, lines: string[]][], links?: {name: string, label: string}[]}} Key */
/** @typedef {{keys: [title: number, links: [number, string][], ...sections: number[][]][], sentences: string[]}} Book */
export {};
