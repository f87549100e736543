/** The findings that come from no preset, with what each means. */
export const builtInRules: Readonly<Partial<Record<string, string>>> = {
  'figures-arithmetic': 'The shader-db figures in a commit message do not add up.',
  'not-reviewed': 'The forge did not give a diff, so that no rule has seen it.',
  'does-not-apply': 'A patch cannot be applied to the base.',
  'new-failure': 'A patch breaks the build or a test.',
  'breaks-bisection': 'A patch breaks the build, and a later one mends it.',
  'statistics-hurt': 'A patch makes a total of shader-db worse.',
  'shaders-lost': 'A patch stops shaders from compiling.',
  'figures-measured': 'The shader-db figures in a commit message differ from those that were measured.',
  'not-measured': 'There are no statistics for a patch.',
  measurement: 'What building and testing the series showed.',
};
