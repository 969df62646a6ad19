/** The client of Iceberg's REST catalog protocol. Start at {@link RestCatalog}. */
@NullMarked
package dev.tarn.format.catalog.rest;

import org.jspecify.annotations.NullMarked;
