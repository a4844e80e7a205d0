module com.example {
    requires dev.headgate;
}
