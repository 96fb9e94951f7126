// Pinned at 1.5.1, which ships no types: the binary of 1.6.0 crashes Node 20 on load.
declare module 'fs-native-extensions' {
  export function tryLock(fd: number, offset?: number, length?: number): boolean;
  export function waitForLock(fd: number): Promise<void>;
}
