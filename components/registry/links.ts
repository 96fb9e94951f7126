export const changeLink = (id: string) => `/changes/${encodeURIComponent(id)}`;
