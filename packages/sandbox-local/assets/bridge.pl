# Runs in a session's network namespace, out of the sight of its commands, and makes sockets there for dsh.
# A socket stays in the namespace in which it was made, so no byte passes through this process.
# A request is `ID listen|connect ADDRESS PORT`, where the address is ::1 or one of IPv4.
sub bridge {
  while ( !$stdin_ended ) {
    for ( next_requests() ) {
      my ( $id, $action, $host, $port ) = split;
      my $address =
        $host eq '::1'
        ? pack( 'S n x19 C x4', $AF_INET6, $port, 1 )
        : pack( 'S n C4 x8', $AF_INET, $port, split /\./, $host );
      my $is_made = socket my $socket, unpack( 'S', $address ), $SOCK_STREAM, 0;
      if ( $action eq 'listen' ) {
        $is_made &&= setsockopt( $socket, 1, 2, 1 ) && bind( $socket, $address ) && listen( $socket, 511 );
      }
      else {
        # SO_SNDTIMEO ends the wait for a server that accepts nothing.
        $is_made &&= setsockopt( $socket, 1, 21, pack 'qq', 2, 0 ) && connect( $socket, $address );
      }
      $is_made &&= fcntl $socket, 4, $O_NONBLOCK;
      tell_dsh( qq("id":$id), $is_made ? ( $action eq 'listen' ? 'net.Server' : 'net.Socket', fileno $socket ) : () );
    }
  }
}
