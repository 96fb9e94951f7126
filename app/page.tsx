import { redirect } from 'next/navigation';
import { homeOf } from '@/lib/web/navigation';
import { requirePerson } from '@/lib/web/page';

export default async function Home() {
  redirect(homeOf(await requirePerson()));
}
