// A canvas writes no resolution into its PNG, and journals check for one.

const INCHES_PER_METRE = 1 / 0.0254;
// The signature and the IHDR chunk, which always come first.
const HEADER_BYTES = 33;

/** As in the PNG specification. @param {Uint8Array} bytes @returns {number} */
function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit += 1) crc = crc & 1 ? (crc >>> 1) ^ 0xedb88320 : crc >>> 1;
  }
  return ~crc >>> 0;
}

/** @param {number} dotsPerInch @returns {Uint8Array} A whole pHYs chunk: length, type, data and checksum. */
function resolutionChunk(dotsPerInch) {
  const chunk = new Uint8Array(21);
  const view = new DataView(chunk.buffer);
  const dotsPerMetre = Math.round(dotsPerInch * INCHES_PER_METRE);
  view.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  view.setUint32(8, dotsPerMetre);
  view.setUint32(12, dotsPerMetre);
  view.setUint8(16, 1); // the unit is the metre
  view.setUint32(17, crc32(chunk.subarray(4, 17)));
  return chunk;
}

/** @param {string} address A PNG as a data URL. @param {number} dotsPerInch @returns {string} The same, stamped. */
export function withResolution(address, dotsPerInch) {
  const [prefix, encoded] = address.split(",");
  const bytes = atob(encoded);
  const chunk = String.fromCharCode(...resolutionChunk(dotsPerInch));
  return `${prefix},${btoa(bytes.slice(0, HEADER_BYTES) + chunk + bytes.slice(HEADER_BYTES))}`;
}
