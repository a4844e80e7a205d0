/** The admin API and the dashboard, as a servlet. */
module dev.headgate.admin {
    requires transitive dev.headgate;
    requires transitive jakarta.servlet;
    requires com.google.gson;

    exports dev.headgate.admin;

    opens dev.headgate.admin to
            com.google.gson;
}
