package sandbox

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"
)

const (
	caFile          = "ca.crt"
	servingCertFile = "serving.crt"
	servingKeyFile  = "serving.key"
	signingKeyFile  = "service-accounts.key"
)

// credentials are one cluster's certificates. The authority's key is never stored.
type credentials struct {
	ca, admin *keyPair
	serving   tls.Certificate
}

type keyPair struct {
	cert            *x509.Certificate
	key             *ecdsa.PrivateKey
	certPEM, keyPEM []byte
}

// writeCredentials makes a cluster's certificates, and stores in dir those that its programs read.
func writeCredentials(dir string) (*credentials, error) {
	ca, err := issue(nil, &x509.Certificate{
		Subject: pkix.Name{CommonName: "davit-sandbox"},
		IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	})
	if err != nil {
		return nil, err
	}
	serving, servingErr := issue(ca, &x509.Certificate{
		Subject:     pkix.Name{CommonName: "kube-apiserver"},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		DNSNames:    []string{"localhost"},
	})
	admin, adminErr := issue(ca, &x509.Certificate{
		Subject:     pkix.Name{CommonName: "sandbox-admin", Organization: []string{"system:masters"}},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	signingKey, signingErr := keyutil.MakeEllipticPrivateKeyPEM()
	if err := errors.Join(servingErr, adminErr, signingErr); err != nil {
		return nil, err
	}
	for name, data := range map[string][]byte{
		caFile:          ca.certPEM,
		servingCertFile: serving.certPEM,
		servingKeyFile:  serving.keyPEM,
		signingKeyFile:  signingKey,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return nil, err
		}
	}
	return &credentials{
		ca: ca, admin: admin,
		serving: tls.Certificate{Certificate: [][]byte{serving.cert.Raw}, PrivateKey: serving.key},
	}, nil
}

// issue signs template with a new key, by issuer or, if that is nil, by itself.
func issue(issuer *keyPair, template *x509.Certificate) (*keyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().AddDate(1, 0, 0)
	template.KeyUsage |= x509.KeyUsageDigitalSignature
	pair := &keyPair{cert: template, key: key}
	if issuer == nil {
		issuer = pair
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.cert, key.Public(), issuer.key)
	if err != nil {
		return nil, err
	}
	if pair.cert, err = x509.ParseCertificate(der); err != nil {
		return nil, err
	}
	pair.certPEM = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	pair.keyPEM, err = keyutil.MarshalPrivateKeyToPEM(key)
	return pair, err
}

func (c *credentials) kubeconfig(name, server string) ([]byte, error) {
	return clientcmd.Write(clientcmdapi.Config{
		CurrentContext: name,
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: server, CertificateAuthorityData: c.ca.certPEM}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {ClientCertificateData: c.admin.certPEM, ClientKeyData: c.admin.keyPEM}},
	})
}
