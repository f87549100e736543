/** Adds up the time of each pass and phase, for `--time-passes`. */
export class Timings {
  private readonly totals = new Map<string, { runs: number; milliseconds: number }>();

  readonly measure = <T>(name: string, run: () => T): T => {
    const start = performance.now();
    const result = run();
    const { runs = 0, milliseconds = 0 } = this.totals.get(name) ?? {};
    this.totals.set(name, { runs: runs + 1, milliseconds: milliseconds + performance.now() - start });
    return result;
  };

  format(): string {
    const rows = [...this.totals].sort(([, a], [, b]) => b.milliseconds - a.milliseconds);
    const total = rows.reduce((sum, [, { milliseconds }]) => sum + milliseconds, 0);
    const line = (milliseconds: number, runs: number | string, name: string) =>
      `${milliseconds.toFixed(2).padStart(9)} ms ${String(runs).padStart(5)}  ${name}\n`;
    return (
      rows.map(([name, { milliseconds, runs }]) => line(milliseconds, `${runs}x`, name)).join('') +
      line(total, '', 'total')
    );
  }
}
