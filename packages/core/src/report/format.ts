export function formatNumber(value: number): string {
  return String(Number(value.toPrecision(3)));
}

export function formatCount(count: number, noun?: string, plural = `${noun}s`): string {
  const digits = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return noun === undefined ? digits : `${digits} ${count === 1 ? noun : plural}`;
}

export function formatTime(ms: number): string {
  if (ms >= 999.5) return `${formatNumber(ms / 1000)} s`;
  return ms >= 0.9995 ? `${formatNumber(ms)} ms` : `${formatNumber(Math.round(ms * 1e4) / 10)} µs`;
}

export function formatBytes(bytes: number): string {
  const power = [1e3, 1e6, 1e9].filter((unit) => bytes >= 0.9995 * unit).length;
  return `${formatNumber(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}
