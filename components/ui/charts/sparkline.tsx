const [WIDTH, HEIGHT] = [100, 28];

/** The shape of a figure over its period. Null is a time with nothing to measure, which the line passes over. */
export function Sparkline({ values }: { values: (number | null)[] }) {
  const most = Math.max(...values.map((value) => value ?? 0)) || 1;
  const points = values.flatMap((value, at) =>
    value === null ? [] : `${(WIDTH * at) / Math.max(1, values.length - 1)},${HEIGHT * (1 - value / most)}`,
  );
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      preserveAspectRatio="none"
      className="text-accent my-1.5 h-7 w-full overflow-visible"
    >
      <polyline
        points={[...points, ...points.slice(-1)].join(' ')}
        fill="none"
        stroke="currentColor"
        strokeWidth={1.5}
        strokeLinecap="round"
        strokeLinejoin="round"
        vectorEffect="non-scaling-stroke"
      />
    </svg>
  );
}
