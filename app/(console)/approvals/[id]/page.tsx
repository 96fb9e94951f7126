import { getTranslations } from 'next-intl/server';
import { CardPage } from '@/components/card/card-page';
import { getCard } from '@/lib/services/review/get-card';
import { getProgress } from '@/lib/services/review/get-progress';
import { load } from '@/lib/web/page';

export async function generateMetadata() {
  return { title: (await getTranslations('card'))('title') };
}

export default async function ApprovalPage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const [card, progress] = await load((gate, person) =>
    Promise.all([getCard(gate, person, id), getProgress(gate, person, id)]),
  );
  return <CardPage key={id} initial={{ card, progress }} />;
}
