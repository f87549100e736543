/** Every public NIR pass, and nothing else: the catalogue lists what this file exports. */
export {};
