/** What a person's words ask for, as far as a few patterns can tell. */
export interface Wishes {
  sku?: string;
  from?: string;
  to?: string;
  quantity?: number | 'all';
}

const SKU = /\bSKU-\d+\b/gi;
const WAREHOUSE = /\b[A-Z]\b(?!['’])/g;

export function readWishes(words: string, warehouses: string[]): Wishes {
  // A small "a" is mostly an article.
  const after = (lead: string) => {
    const named = words.matchAll(
      new RegExp(`(?:${lead})(?:[Ww]arehouse ([A-Za-z])|(?:仓库)?\\s*([A-Zb-z]|a(?= to |$)))\\b`, 'g'),
    );
    return [...named]
      .map(([, long, short]) => (long ?? short)?.toUpperCase())
      .find((name) => warehouses.includes(name ?? ''));
  };
  const figure = /\d[\d,]*/.exec(words.replace(SKU, ''))?.[0];
  const wishes: Wishes = {
    sku: words.match(SKU)?.[0].toUpperCase(),
    from: after('\\b[Ff]rom |\\bout of |从|把'),
    to: after('\\bto |\\binto |\\b[Uu]se |到|用'),
    quantity: figure ? Number(figure.replaceAll(',', '')) : wantsAll(words) ? 'all' : undefined,
  };
  return Object.fromEntries(Object.entries(wishes).filter(([, value]) => value !== undefined));
}

function wantsAll(words: string): boolean {
  return /\b(all|everything|whole|entire)\b|全部|所有/i.test(words) && !/overstock|积压/i.test(words);
}

/** The warehouse that a short answer names, such as "B" or "warehouse B". */
export function warehouseIn(answer: string, warehouses: string[]): string | undefined {
  const names = (answer.length === 1 ? answer.toUpperCase() : answer).match(WAREHOUSE);
  return names?.find((name) => warehouses.includes(name));
}
