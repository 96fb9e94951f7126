export function Logo({ size }: { size: number }) {
  return <img src="/icon.svg" alt="" width={size} height={size} className="shrink-0" />;
}

export function Brand({ tenant }: { tenant: string }) {
  return (
    <div className="flex shrink-0 items-center gap-2.5 md:px-2 md:pt-1.5">
      <Logo size={24} />
      <div className="min-w-0 max-md:sr-only">
        <p className="leading-4 font-semibold">Trisluice</p>
        <p className="text-muted truncate text-xs">{tenant}</p>
      </div>
    </div>
  );
}
