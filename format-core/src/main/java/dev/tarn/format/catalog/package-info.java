/**
 * Names tables and publishes their versions. Start at {@link Catalog}; each sub-package is one
 * kind, and {@code connect} chooses among them.
 */
@NullMarked
package dev.tarn.format.catalog;

import org.jspecify.annotations.NullMarked;
