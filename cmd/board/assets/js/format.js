// Amounts and times, as the reader's language writes them.

import {language, t} from './i18n.js';

// dollars writes millionths of a dollar: to the cent, or to two digits if that says more.
export function dollars(micros) {
  const usd = micros / 1e6;
  return '$' + (usd === 0 || usd >= 0.1 ? usd.toFixed(2) : String(Number(usd.toPrecision(2))).padEnd(4, '0'));
}

// cost writes what was spent, as exactly as it is known.
export function cost(spend) {
  if (spend.unpriced) return t('cost unknown');
  return spend.estimated ? t('at most {0}', dollars(spend.cost)) : dollars(spend.cost);
}

export const sum = spends => spends.reduce((a, b) => ({
  cost: a.cost + b.cost,
  requests: a.requests + (b.requests ?? 0),
  unpriced: a.unpriced || b.unpriced,
  estimated: a.estimated || b.estimated,
}), {cost: 0, requests: 0});

export function duration(seconds) {
  if (seconds < 9.95) return t('{0} s', seconds.toFixed(1));
  const whole = Math.round(seconds);
  return whole < 120 ? t('{0} s', whole) : t('{0} min {1} s', Math.floor(whole / 60), whole % 60);
}

export const secondsSince = time => Math.max(0, (Date.now() - Date.parse(time)) / 1000);

const SECONDS = {minute: 60, hour: 3600, day: 86400};

export function ago(time) {
  const seconds = secondsSince(time);
  if (seconds < SECONDS.minute) return t('just now');
  if (seconds >= 7 * SECONDS.day) return new Date(time).toLocaleDateString(language, {dateStyle: 'medium'});
  const unit = seconds >= SECONDS.day ? 'day' : seconds >= SECONDS.hour ? 'hour' : 'minute';
  return new Intl.RelativeTimeFormat(language).format(-Math.floor(seconds / SECONDS[unit]), unit);
}

export const moment = time => new Date(time).toLocaleString(language, {dateStyle: 'medium', timeStyle: 'short'});

// day writes the date part of a timestamp as it stands, in whichever zone that is.
export const day = time => new Date(time.slice(0, 10)).toLocaleDateString(language, {month: 'short', day: 'numeric', timeZone: 'UTC'});

export const percent = fraction => `${Math.round(fraction * 100)}%`;

export const list = items => new Intl.ListFormat(language).format(items);
