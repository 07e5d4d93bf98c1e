import { readPoolScopedConfig } from '../mco/generated/pool-scoped-config.ts';
import { MCO_GROUP } from '../mco/names.ts';
import { defineKind } from './kind.ts';

export const kubeletConfigs = defineKind({
  group: MCO_GROUP,
  kind: 'KubeletConfig',
  transform: readPoolScopedConfig,
});
