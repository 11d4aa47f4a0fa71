// The page's words. Views are written in English, which is also the key to each translation.

import {redraw} from './dom.js';
import * as zh from './zh.js';

export let language = localStorage.language ?? (navigator.language.startsWith('zh') ? 'zh-CN' : 'en');

export function setLanguage(name) {
  localStorage.language = language = name;
  redraw();
}

const lookUp = (table, key) => language === 'zh-CN' && Object.hasOwn(table, key) ? table[key] : key;

// t translates a phrase, and puts values in place of {0}, {1} and so on.
export const t = (phrase, ...values) => lookUp(zh.phrases, phrase).replace(/\{(\d)\}/g, (_, i) => values[i]);

// count is t for a phrase about n things.
export const count = (n, one, many) => t(n === 1 && language === 'en' ? one : many, n.toLocaleString(language));

// word translates one of the ledger's terms, such as a state or a kind.
export const word = term => lookUp(zh.words, term).replaceAll('_', ' ');

// meaning says what a kind of problem means, for a reader to whom its own English may say little.
export const meaning = kind => language === 'zh-CN' && Object.hasOwn(zh.faults, kind) && zh.faults[kind];
