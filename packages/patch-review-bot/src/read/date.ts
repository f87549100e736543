export function parseDate(text: string | undefined): Date | undefined {
  const date = new Date(text ?? NaN);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

/** A date in the form of a mail header, and still in its writer's time zone, which git records. */
export function asMailDate(text: string | undefined): string | undefined {
  const date = parseDate(text);
  if (!date) return undefined;
  const [, sign, hours, minutes] = /([+-])(\d\d):?(\d\d)(?: \(.*\))?\s*$/.exec(text ?? '') ?? ['', '+', '00', '00'];
  const offset = Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  return new Date(date.getTime() + offset).toUTCString().replace('GMT', sign + hours + minutes);
}
