/** Chooses and opens the catalog that a user's options describe. Start at {@link Catalogs}. */
@NullMarked
package dev.tarn.format.catalog.connect;

import org.jspecify.annotations.NullMarked;
