/** A form as a service's input. An empty field is left out, and each of `lists` may repeat or hold commas. */
export function formInput(form: FormData, lists: string[] = []): Record<string, string | string[]> {
  const filled = [...form].filter(([name, value]) => value !== '' && !lists.includes(name));
  const listOf = (name: string) =>
    form
      .getAll(name)
      .flatMap((value) => String(value).split(/[,，]/))
      .filter((item) => item.trim() !== '');
  return Object.fromEntries([
    ...filled.map(([name, value]) => [name, String(value)]),
    ...lists.map((name) => [name, listOf(name)]),
  ]);
}
