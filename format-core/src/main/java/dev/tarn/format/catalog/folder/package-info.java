/** Opens a table by its folder, wherever it has been copied. Start at {@link FolderTables}. */
@NullMarked
package dev.tarn.format.catalog.folder;

import org.jspecify.annotations.NullMarked;
