/**
 * Column types, schemas and single values, as the Iceberg spec defines them. Start at {@link
 * Schema}.
 */
@NullMarked
package dev.tarn.format.schema;

import org.jspecify.annotations.NullMarked;
