import { InvalidArgumentError } from 'commander';

export function port(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

// An unset shell variable must not mean the working folder, the only tenant or every interface.
export function notEmpty(value: string): string {
  if (value) return value;
  throw new InvalidArgumentError('It must not be empty.');
}

export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())].filter(Boolean);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, notEmpty(value)];
}

export function seconds(value: string): number {
  if (/^\d{1,6}$/.test(value) && Number(value) > 0) return Number(value);
  throw new InvalidArgumentError('It must be a whole number of seconds, 1 or more.');
}

export const upTo = (most: number) => (value: string) => {
  if (/^\d+$/.test(value) && Number(value) > 0 && Number(value) <= most) return Number(value);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
};

export function share(value: string): number {
  if (/^\d*\.?\d+$/.test(value) && Number(value) > 0 && Number(value) <= 1) return Number(value);
  throw new InvalidArgumentError('It must be more than 0 and at most 1, such as 0.8.');
}
