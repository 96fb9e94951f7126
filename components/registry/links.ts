export const toolLink = (name: string) => `/tools/${encodeURIComponent(name)}`;
export const contextLink = (name: string) => `/contexts/${encodeURIComponent(name)}`;
export const changeLink = (id: string) => `/changes/${encodeURIComponent(id)}`;
