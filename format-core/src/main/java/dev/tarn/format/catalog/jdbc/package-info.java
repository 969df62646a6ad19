/** The catalog in a SQL database, embedded or shared. Start at {@link JdbcCatalog}. */
@NullMarked
package dev.tarn.format.catalog.jdbc;

import org.jspecify.annotations.NullMarked;
