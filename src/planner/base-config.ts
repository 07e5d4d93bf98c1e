import { stringify } from 'smol-toml';
import { generatedConfig } from '../mco/generated/generated-config.ts';
import { SEARCH_REGISTRIES } from '../mco/generated/registries.ts';
import { REGISTRIES_CONF } from '../mco/registries-conf.ts';

/**
 * Stands in for the configs that MCO gives every pool, when there are only manifests. Of their
 * files, only this one can change an outcome. The name sorts before any real one.
 */
export const BASE_CONFIG = generatedConfig("(MCO's own configs)", 'worker', [], {
  [REGISTRIES_CONF]: stringify({ 'unqualified-search-registries': SEARCH_REGISTRIES }),
});
