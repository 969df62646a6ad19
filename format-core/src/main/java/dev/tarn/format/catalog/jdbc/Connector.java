package dev.tarn.format.catalog.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Makes connections to one database. */
interface Connector {
  Connection connect() throws SQLException;

  /** Names the database in errors, without any credential. */
  String description();

  /** Fails if open connections must no longer be used. */
  default void checkUsable() {}
}
