interface CheckboxesProps {
  legend: string;
  name: string;
  options: [value: string, label: string][];
  checked?: readonly string[];
}

export function Checkboxes({ legend, name, options, checked = [] }: CheckboxesProps) {
  return (
    <fieldset className="flex min-w-0 flex-wrap gap-x-4 gap-y-1">
      <legend className="mb-1 font-medium">{legend}</legend>
      {options.map(([value, label]) => (
        <label key={value} className="flex min-h-6 items-center gap-1.5 wrap-anywhere">
          <input
            type="checkbox"
            name={name}
            value={value}
            defaultChecked={checked.includes(value)}
            className="size-4"
          />
          {label}
        </label>
      ))}
    </fieldset>
  );
}
