import type { Language } from '../model.ts';

export const LANGUAGES: Language[] = [];
