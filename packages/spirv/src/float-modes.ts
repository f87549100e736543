/** The execution modes that hold for one size of float, each with the field of NIR's `ShaderInfo` that lists its sizes. */
export const sizedFloatModes = {
  DenormPreserve: 'keepsDenormals',
  DenormFlushToZero: 'flushesDenormals',
  SignedZeroInfNanPreserve: 'keepsSpecials',
  RoundingModeRTE: 'roundsToNearest',
  RoundingModeRTZ: 'roundsToZero',
} as const;
